import { create, find } from "../dom.js";

const LINES_KEPT = 4;

/**
 * Tells a screen reader. Each line is a new element, so that a repeated one is read again.
 * @param {string} text
 */
export function announce(text) {
  const commentary = find("#commentary");
  commentary.appendChild(create("span")).textContent = `${text} `;
  if (commentary.children.length > LINES_KEPT) commentary.firstElementChild?.remove();
}
