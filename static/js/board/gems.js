import { create } from "../dom.js";

const SVG = "http://www.w3.org/2000/svg";

/**
 * By its letter: the symbol that draws each colour, and what a screen reader calls it.
 * @type {Record<string, [string, string]>}
 */
const COLOURS = {
  R: ["red", "red square"],
  O: ["orange", "orange hexagon"],
  Y: ["yellow", "yellow star"],
  G: ["green", "green triangle"],
  B: ["blue", "blue drop"],
  P: ["purple", "purple diamond"],
  K: ["pink", "pink heart"],
  "*": ["rainbow", "rainbow"],
};
/** @type {Record<string, [string, string]>} */
const MARKS = {
  b: ["bomb", "bomb"],
  h: ["row", "row lightning"],
  v: ["col", "column lightning"],
  t: ["time", "time extension"],
  x: ["mult", "multiplier"],
};

/** @param {string} gem */
function partsOf(gem) {
  return gem[1] ? [COLOURS[gem[0]], MARKS[gem[1]]] : [COLOURS[gem[0]]];
}

/** @param {string} gem */
export function colourOf(gem) {
  return COLOURS[gem[0]][0];
}

/** @param {string} gem */
export function nameOf(gem) {
  return partsOf(gem)
    .map(([, name]) => name)
    .join(", ");
}

/** @param {HTMLElement} element */
export function gemOf(element) {
  return element.dataset.gem ?? "";
}

/** @param {string} gem Such as "R", "Bh" or "*". */
export function drawGem(gem) {
  const element = create("div", { class: `gem ${colourOf(gem)}`, "data-gem": gem });
  const picture = element.appendChild(document.createElementNS(SVG, "svg"));
  picture.setAttribute("viewBox", "0 0 100 100");
  picture.classList.toggle("power", gem.length > 1 || gem === "*");
  for (const [symbol] of partsOf(gem)) {
    picture.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#${symbol}`);
  }
  return element;
}
