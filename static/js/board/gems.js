import { create } from "../dom.js";

/**
 * What a screen reader calls each colour and mark. gems.css draws them.
 * @type {Record<string, string>}
 */
const NAMES = {
  R: "red square",
  O: "orange hexagon",
  Y: "yellow star",
  G: "green triangle",
  B: "blue drop",
  P: "purple diamond",
  K: "pink heart",
  "*": "rainbow",
  b: "bomb",
  h: "row lightning",
  v: "column lightning",
  t: "time extension",
  x: "multiplier",
};

/** @param {string} gem */
export function colourOf(gem) {
  return NAMES[gem[0]].split(" ")[0];
}

/** @param {string} gem */
export function nameOf(gem) {
  return [...gem].map((letter) => NAMES[letter]).join(", ");
}

/** @param {HTMLElement} element */
export function gemOf(element) {
  return element.dataset.gem ?? "";
}

/** @param {string} gem Such as "R", "Bh" or "*". */
export function drawGem(gem) {
  return create("i", { class: "gem", "data-gem": gem });
}
