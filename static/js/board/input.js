import {
  ARROWS,
  cellUnder,
  indexOf,
  isOnBoard,
  moved,
  positionOf,
  SIZE,
  shareAnEdge,
} from "./cells.js";

/** @import { Position } from "./cells.js" */
/** @import { BoardView } from "./view.js" */

/** How far a drag goes, in cells, before it is a swap. */
const DRAG_REACH = 0.3;

/** Turns dragging, tapping twice and the keyboard into swaps. */
export class BoardInput {
  /** @type {Position} */
  #cursor = [0, 0];
  /** @type {Position | null} */
  #chosen = null;
  /** @type {{cell: Position, x: number, y: number, pointer: number} | null} */
  #drag = null;
  #wasPressed = false;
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
    view.grid.addEventListener("keydown", (event) => this.#type(event));
    view.grid.addEventListener("focusin", ({ target }) => this.#follow(target));
    // Screen readers activate a cell with a click that no pointer has made.
    view.grid.addEventListener("click", ({ target }) => {
      if (!this.#wasPressed && this.#follow(target)) this.#tap(this.#cursor);
      this.#wasPressed = false;
    });
  }

  /** For a page that is all about this board: keys reach it when nothing else has the focus. */
  takeLooseKeys() {
    document.addEventListener("keydown", (event) => {
      if (event.target === document.body) this.#type(event);
    });
  }

  focus() {
    this.#view.cells[indexOf(this.#cursor)].focus({ preventScroll: true });
  }

  /** @param {EventTarget | null} target */
  #follow(target) {
    const index = target instanceof HTMLElement ? this.#view.cells.indexOf(target) : -1;
    if (index >= 0) this.#placeCursor(positionOf(index));
    return index >= 0;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    const [x, y, cell] = [event.clientX, event.clientY, cellUnder(event, this.#view.grid)];
    if (!isOnBoard(cell)) return;
    this.#wasPressed = true;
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
    const { key } = event;
    if (this.#view.grid.inert || event.altKey || event.metaKey || event.ctrlKey) return;
    const direction = ARROWS.get(key);
    if (direction) this.#arrow(direction);
    else if (key === " " || key === "Enter") this.#tap(this.#cursor);
    else if (key === "Escape") return this.#choose(null);
    else return;
    event.preventDefault();
    this.focus();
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
