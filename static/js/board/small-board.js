import { drawGem, gemOf } from "./gems.js";

/**
 * Draws a still picture of a board, touching only the gems that differ.
 * @param {HTMLElement} element A `.small-board`.
 * @param {string[] | undefined} rows
 */
export function showSmallBoard(element, rows) {
  const gems = rows?.join(" ").split(" ") ?? [];
  if (element.children.length !== gems.length) element.replaceChildren(...gems.map(drawGem));
  gems.forEach((gem, index) => {
    const drawn = /** @type {HTMLElement} */ (element.children[index]);
    if (gemOf(drawn) !== gem) drawn.dataset.gem = gem;
  });
}
