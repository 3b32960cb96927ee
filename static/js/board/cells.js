/** @typedef {[number, number]} Position A row and a column, as the server writes them. */

export const SIZE = 8;

/** @param {Position} position */
export function indexOf([row, column]) {
  return row * SIZE + column;
}

/**
 * @param {number} index
 * @returns {Position}
 */
export function positionOf(index) {
  return [Math.floor(index / SIZE), index % SIZE];
}

/** @param {Position} position */
export function isOnBoard(position) {
  return position.every((part) => part >= 0 && part < SIZE);
}

/**
 * @param {Position} one
 * @param {Position} other
 */
export function shareAnEdge(one, other) {
  return Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]) === 1;
}

/**
 * The CSS `translate` that puts something one cell in size at a position.
 * @param {Position} position
 */
export function offsetOf([row, column]) {
  return `${column * 100}% ${row * 100}%`;
}

/**
 * A swap as an address writes it, such as "3435".
 * @param {Position} from
 * @param {Position} to
 */
export function writeSwap(from, to) {
  return [...from, ...to].join("");
}

/**
 * @param {string} written
 * @returns {[Position, Position]}
 */
export function readSwap(written) {
  const [a, b, c, d] = [...written].map(Number);
  return [
    [a, b],
    [c, d],
  ];
}

/** @param {Position} position */
export function describe([row, column]) {
  return `row ${row + 1}, column ${column + 1}`;
}

/** @type {Map<string, Position>} */
export const ARROWS = new Map([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
]);

/**
 * @param {Position} cell
 * @param {Position} by
 * @returns {Position}
 */
export function moved(cell, by) {
  return [cell[0] + by[0], cell[1] + by[1]];
}

/**
 * @param {PointerEvent} event
 * @param {HTMLElement} grid
 * @returns {Position}
 */
export function cellUnder({ clientX, clientY }, grid) {
  const box = grid.getBoundingClientRect();
  const [down, across] = [(clientY - box.top) / box.height, (clientX - box.left) / box.width];
  return [Math.floor(down * SIZE), Math.floor(across * SIZE)];
}
