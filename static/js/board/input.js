import { indexOf, isOnBoard, SIZE, shareAnEdge } from "./cells.js";

/** @import { Position } from "./cells.js" */
/** @import { BoardView } from "./view.js" */

/** How far a drag goes, in cells, before it is a swap. */
const DRAG_REACH = 0.3;
/** @type {Map<string, Position>} */
const ARROWS = new Map([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
]);

/** Turns dragging, tapping twice and the keyboard into swaps. */
export class BoardInput {
  /** @type {Position} */
  #cursor = [0, 0];
  /** @type {Position | null} */
  #chosen = null;
  /** @type {{cell: Position, x: number, y: number, pointer: number} | null} */
  #drag = null;
  #view;
  #onSwap;

  /**
   * @param {BoardView} view
   * @param {(from: Position, to: Position) => void} onSwap
   */
  constructor(view, onSwap) {
    this.#view = view;
    this.#onSwap = onSwap;
    for (const cell of view.cells) cell.tabIndex = cell === view.cells[0] ? 0 : -1;
    view.grid.addEventListener("pointerdown", (event) => this.#press(event));
    view.grid.addEventListener("pointermove", (event) => this.#pull(event));
    for (const release of ["pointerup", "pointercancel"]) {
      view.grid.addEventListener(release, () => {
        this.#drag = null;
      });
    }
    document.addEventListener("keydown", (event) => this.#type(event));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    const box = this.#view.grid.getBoundingClientRect();
    const [x, y] = [event.clientX, event.clientY];
    /** @type {Position} */
    const cell = [
      Math.floor(((y - box.top) / box.height) * SIZE),
      Math.floor(((x - box.left) / box.width) * SIZE),
    ];
    if (!isOnBoard(cell)) return;
    this.#view.grid.setPointerCapture(event.pointerId);
    this.#placeCursor(cell);
    this.#drag = this.#tap(cell) ? null : { cell, x, y, pointer: event.pointerId };
  }

  /** @param {PointerEvent} event */
  #pull(event) {
    if (event.pointerId !== this.#drag?.pointer) return;
    const { cell, x, y } = this.#drag;
    const [down, across] = [event.clientY - y, event.clientX - x];
    const reach = (DRAG_REACH * this.#view.grid.clientWidth) / SIZE;
    if (Math.max(Math.abs(down), Math.abs(across)) < reach) return;
    this.#drag = null;
    const isVertical = Math.abs(down) > Math.abs(across);
    this.#swap(cell, moved(cell, isVertical ? [Math.sign(down), 0] : [0, Math.sign(across)]));
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const { target, key } = event;
    const hasFocus = target instanceof Node && this.#view.grid.contains(target);
    const isOurs = (hasFocus || target === document.body) && !this.#view.grid.inert;
    if (!isOurs || event.altKey || event.metaKey || event.ctrlKey) return;
    const direction = ARROWS.get(key);
    if (direction) this.#arrow(direction);
    else if (key === " " || key === "Enter") this.#tap(this.#cursor);
    else if (key === "Escape") return this.#choose(null);
    else return;
    event.preventDefault();
    this.#view.cells[indexOf(this.#cursor)].focus();
  }

  /** @param {Position} direction */
  #arrow(direction) {
    const next = moved(this.#cursor, direction);
    if (this.#chosen) this.#swap(this.#chosen, next);
    if (isOnBoard(next)) this.#placeCursor(next);
  }

  /**
   * Chooses a gem, lets go of it, or swaps it with the chosen one. Returns true for a swap.
   * @param {Position} cell
   */
  #tap(cell) {
    const chosen = this.#chosen;
    if (chosen && shareAnEdge(chosen, cell)) {
      this.#swap(chosen, cell);
      return true;
    }
    this.#choose(chosen && indexOf(chosen) === indexOf(cell) ? null : cell);
    return false;
  }

  /**
   * @param {Position} from
   * @param {Position} to
   */
  #swap(from, to) {
    this.#choose(null);
    if (isOnBoard(to)) this.#onSwap(from, to);
  }

  /** @param {Position | null} cell */
  #choose(cell) {
    if (this.#chosen) this.#view.cells[indexOf(this.#chosen)].ariaSelected = null;
    if (cell) this.#view.cells[indexOf(cell)].ariaSelected = "true";
    this.#chosen = cell;
  }

  /** @param {Position} cell */
  #placeCursor(cell) {
    this.#view.cells[indexOf(this.#cursor)].tabIndex = -1;
    this.#view.cells[indexOf(cell)].tabIndex = 0;
    this.#cursor = cell;
  }
}

/**
 * @param {Position} cell
 * @param {Position} by
 * @returns {Position}
 */
function moved(cell, by) {
  return [cell[0] + by[0], cell[1] + by[1]];
}
