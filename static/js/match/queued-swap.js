import { isOnBoard } from "../board/cells.js";
import { gemOf } from "../board/gems.js";

/** @import { Position } from "../board/cells.js" */
/** @import { BoardView } from "../board/view.js" */

/** A swap that was made while the board was moving, with the gems that the player had in mind. */
export class QueuedSwap {
  #view;
  #seen;

  /**
   * @param {BoardView} view
   * @param {Position} from
   * @param {Position} to
   */
  constructor(view, from, to) {
    this.#view = view;
    this.from = from;
    this.to = to;
    const watched = [from, to, ...this.#alikeNear(from, to), ...this.#alikeNear(to, from)];
    this.#seen = watched.map((at) => ({ at, gem: view.gemAt(at) }));
  }

  /** False once any of those gems has moved, because the swap could then be a miss. */
  get stillStands() {
    return this.#seen.every(({ at, gem }) => gem && this.#view.gemAt(at) === gem);
  }

  /**
   * Gems of a mover's colour in line with where it is going. A gap counts too, since the player
   * may still have seen the gem that was cleared from it.
   * @param {Position} mover
   * @param {Position} destination
   * @returns {Position[]}
   */
  #alikeNear(mover, [row, column]) {
    /** @param {Position} at */
    const colourAt = (at) => {
      const gem = this.#view.gemAt(at);
      return gem && gemOf(gem)[0];
    };
    /** @type {Position[]} */
    const near = [-2, -1, 1, 2].flatMap((by) => [
      /** @type {Position} */ ([row + by, column]),
      /** @type {Position} */ ([row, column + by]),
    ]);
    return near.filter(
      (at) => isOnBoard(at) && [colourAt(mover), undefined].includes(colourAt(at)),
    );
  }
}
