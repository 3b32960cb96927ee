import { create } from "../dom.js";
import { indexOf, offsetOf, positionOf, SIZE } from "./cells.js";
import { Effects } from "./effects.js";
import { drawGem, gemOf, nameOf } from "./gems.js";
import { Motion } from "./motion.js";
import { showPowers } from "./powers.js";
import { sound } from "./sound.js";

/** @import { Position } from "./cells.js" */
/**
 * One step of a move, as the server worked it out.
 * @typedef {object} Step
 * @property {Position[]} cleared
 * @property {{at: Position, gem: string}[]} fired
 * @property {{at: Position, gem: string}[]} forged
 * @property {number} points
 * @property {string[]} refill For each column, its new gems with the lowest first.
 */
/**
 * @typedef {object} Played What one swap did.
 * @property {Step[]} steps None for a miss.
 * @property {string[]} board
 * @property {boolean} reshuffled
 * @property {string | null} synergy
 * @property {{shattered: Position[][], rushed: boolean} | null} [strike] Only in a duel.
 */
/** @typedef {{locked: Position[], shielded: string[]}} Hindrance */

const SWAP_MS = 160;
const CLEAR_MS = 220;
const FALL_MS = 120;
const FALL_MS_A_ROW = 40;
const COLUMNS_APART_MS = 15;
const SQUASH_MS = 90;
const REST_MS = 60;
const RESHUFFLE_MS = 420;

/** Draws a board and plays the steps that it is given. It knows no rules and no network. */
export class BoardView {
  reshuffleCry = "Reshuffle";
  /** For a board beside the one that matters most. */
  isSilent = false;
  grid = create("div", { role: "grid", "aria-label": "Neo Crush board", "aria-busy": "false" });
  /** @type {HTMLElement[]} */
  cells = [];
  /** @type {(HTMLElement | undefined)[]} */
  #gems = [];
  #layer = create("div", { class: "gems", "aria-hidden": "true" });

  #root;

  /**
   * @param {HTMLElement} root
   * @param {Motion} [motion] For boards that are to keep one pace.
   */
  constructor(root, motion = new Motion()) {
    this.motion = motion;
    this.effects = new Effects(motion);
    this.#root = root;
    for (let row = 0; row < SIZE; row++) {
      const line = this.grid.appendChild(create("div", { role: "row" }));
      for (let column = 0; column < SIZE; column++) {
        const shade = (row + column) % 2 ? "odd" : "";
        this.cells.push(line.appendChild(create("div", { role: "gridcell", class: shade })));
      }
    }
    root.append(this.grid, this.#layer, this.effects.layer);
  }

  /** @param {Position} position */
  gemAt(position) {
    return this.#gems[indexOf(position)];
  }

  /**
   * Makes the board equal to `rows`, touching only the gems that differ. Null empties it.
   * @param {string[] | null} rows
   * @param {Hindrance | null} [hindrance]
   */
  show(rows, hindrance) {
    const wanted = rows?.join(" ").split(" ") ?? [];
    const [locked, shielded] = [hindrance?.locked.map(indexOf) ?? [], hindrance?.shielded ?? []];
    this.#root.dataset.shielded = shielded.join("");
    for (const index of this.cells.keys()) {
      const [gem, present] = [wanted[index], this.#gems[index]];
      if (present && gemOf(present) !== gem) this.#take(index)?.remove();
      if (gem && !this.#gems[index]) this.#put(drawGem(gem), positionOf(index));
      this.#gems[index]?.classList.toggle("locked", locked.includes(index));
    }
    this.#label();
  }

  #label() {
    const shielded = this.#root.dataset.shielded ?? "";
    this.cells.forEach((cell, index) => {
      const gem = this.#gems[index];
      const held = ["locked", "frozen"].filter((state) => gem?.classList.contains(state));
      if (gem && shielded.includes(gemOf(gem)[0])) held.push("shielded");
      const label = gem ? [nameOf(gemOf(gem)), ...held].join(", ") : "empty";
      if (cell.ariaLabel !== label) cell.ariaLabel = label;
    });
  }

  /**
   * Puts ice on these gems and no others. It falls with them.
   * @param {Position[]} positions
   * @returns {HTMLElement[]} The gems that had none.
   */
  freeze(positions) {
    const frozen = positions.map(indexOf);
    const fresh = this.#gems.flatMap((gem, index) => {
      const wasFrozen = gem?.classList.contains("frozen");
      return gem?.classList.toggle("frozen", frozen.includes(index)) && !wasFrozen ? [gem] : [];
    });
    this.#label();
    return fresh;
  }

  /** @param {Position[]} positions */
  #breakIce(positions) {
    for (const at of positions) this.gemAt(at)?.classList.remove("frozen");
    if (!positions.length) return;
    this.effects.shatter(positions.map((at) => ({ at, gem: "*" })));
    this.#sound?.shatter();
  }

  get #sound() {
    return this.isSilent ? null : sound;
  }

  /**
   * Outlines some cells, and no others, in one of the styles of board.css.
   * @param {"hinted" | "queued" | "threatened"} style
   * @param {Position[]} positions
   */
  mark(style, positions) {
    const marked = positions.map(indexOf);
    for (const [index, cell] of this.cells.entries()) {
      cell.classList.toggle(style, marked.includes(index));
    }
  }

  /** @param {number} index */
  #take(index) {
    const element = this.#gems[index];
    this.#gems[index] = undefined;
    return element;
  }

  /**
   * @param {HTMLElement} element
   * @param {Position} position
   */
  #put(element, position) {
    this.#gems[indexOf(position)] = element;
    element.style.translate = offsetOf(position);
    if (!element.isConnected) this.#layer.append(element);
    return element;
  }

  /**
   * @param {HTMLElement | undefined} element
   * @param {Position} from
   * @param {Position} to
   * @param {{duration: number, delay?: number, easing: string}} timing
   */
  #move(element, from, to, timing) {
    if (!element) return;
    this.motion.animate(this.#put(element, to), { translate: [from, to].map(offsetOf) }, timing);
  }

  /**
   * @param {Position} from
   * @param {Position} to
   */
  async swap(from, to) {
    const [mover, other] = [this.#take(indexOf(from)), this.#take(indexOf(to))];
    const timing = { duration: SWAP_MS, easing: "ease-in-out" };
    this.#move(mover, from, to, timing);
    this.#move(other, to, from, timing);
    await this.motion.wait(SWAP_MS);
  }

  /**
   * Plays what follows a swap: it slides back, or its steps clear and fall.
   * @param {Position} from
   * @param {Position} to
   * @param {Played | null} played Null for a swap that was refused.
   * @param {(step: Step, index: number) => void} [onStep]
   */
  async resolve(from, to, played, onStep) {
    if (!played?.steps.length) {
      this.#sound?.refuse();
      return this.swap(to, from);
    }
    if (played.strike?.rushed) this.effects.float("Rushed", [to[0] + 1, to[1]], 5);
    for (const [index, step] of played.steps.entries()) {
      onStep?.(step, index);
      this.#sound?.step(index, step);
      this.#breakIce(played.strike?.shattered[index] ?? []);
      await this.#clear(step, played.synergy && !index ? { name: played.synergy, from, to } : null);
      const falls = step.refill.map((gems, column) =>
        this.#fall(column, gems ? gems.split(" ") : []),
      );
      await this.motion.wait(Math.max(...falls) + REST_MS);
    }
    if (played.reshuffled) await this.#reshuffle(played.board);
  }

  /**
   * @param {Step} step
   * @param {{name: string, from: Position, to: Position} | null} synergy
   */
  async #clear(step, synergy) {
    const cleared = step.cleared.flatMap((at) => {
      const element = this.#take(indexOf(at));
      return element ? [{ at, element, gem: gemOf(element) }] : [];
    });
    const swell = [{ scale: 1 }, { scale: 1.15, offset: 60 / CLEAR_MS }, { scale: 0 }];
    for (const { element } of cleared) {
      this.motion.animate(
        element,
        swell,
        { duration: CLEAR_MS, fill: "both" },
        { opacity: [1, 0] },
      );
    }
    this.effects.shatter(cleared);
    showPowers(this.effects, synergy, step.fired, cleared);
    const size = Math.min(5 + step.points / 100, 9);
    this.effects.float(`+${step.points.toLocaleString("en")}`, centreOf(step.cleared), size);
    for (const { at, gem } of step.forged) {
      const timing = { duration: CLEAR_MS, delay: 60, easing: "ease-out" };
      this.motion.animate(this.#put(drawGem(gem), at), { scale: [0, 1.3, 1] }, timing);
      this.effects.burst("flare", { at, gem }, 2.5);
    }
    await this.motion.wait(CLEAR_MS);
    for (const { element } of cleared) element.remove();
  }

  /**
   * Closes a column's gaps, drops its new gems in, and returns how long that takes.
   * @param {number} column
   * @param {string[]} refill
   */
  #fall(column, refill) {
    const stack = [];
    for (let row = SIZE - 1; row >= 0; row--) {
      const element = this.gemAt([row, column]);
      if (element) stack.push({ element, row });
    }
    stack.push(...refill.map((gem, drawn) => ({ element: drawGem(gem), row: -1 - drawn })));
    const landings = stack.map(({ element, row }, height) => {
      const target = SIZE - 1 - height;
      if (target === row) return 0;
      const delay = column * COLUMNS_APART_MS;
      const duration = FALL_MS + FALL_MS_A_ROW * (target - row);
      const [from, to] = [offsetOf([row, column]), offsetOf([target, column])];
      const landed = duration / (duration + SQUASH_MS);
      // One animation for the fall and the squash, because each costs the compositor a little.
      const keyframes = [
        { translate: from, scale: 1, easing: "ease-in" },
        { translate: to, scale: 1, offset: landed },
        { translate: to, scale: "1.08 0.88" },
        { translate: to, scale: 1 },
      ];
      const timing = { duration: duration + SQUASH_MS, delay };
      this.motion.animate(this.#put(element, [target, column]), keyframes, timing);
      return delay + duration;
    });
    return Math.max(0, ...landings);
  }

  /**
   * Gathers the gems in the middle and throws them out to their new places.
   * @param {string[]} rows
   */
  async #reshuffle(rows) {
    const middle = /** @type {Position} */ ([(SIZE - 1) / 2, (SIZE - 1) / 2]);
    this.effects.proclaim(this.reshuffleCry);
    this.#sound?.reshuffle();
    this.show(null);
    this.show(rows);
    this.#gems.forEach((element, index) => {
      this.#move(element, middle, positionOf(index), {
        duration: RESHUFFLE_MS,
        easing: "ease-out",
      });
    });
    await this.motion.wait(RESHUFFLE_MS);
  }
}

/**
 * @param {Position[]} positions
 * @returns {Position}
 */
function centreOf(positions) {
  /** @param {0 | 1} axis */
  const mean = (axis) => positions.reduce((sum, at) => sum + at[axis], 0) / positions.length;
  return [mean(0), mean(1)];
}
