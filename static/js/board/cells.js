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
