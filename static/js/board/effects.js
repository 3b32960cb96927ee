import { create, prefersReducedMotion } from "../dom.js";
import { offsetOf, SIZE } from "./cells.js";

/** @import { Position } from "./cells.js" */
/** @import { Motion } from "./motion.js" */
/** @typedef {{at: Position, gem: string}} Placed */

const SHARDS_A_STEP = 28;
const MIDDLE = (SIZE - 1) / 2;

/** The player's choice: "full", "light" (no shards or shaking) or "off". */
function level() {
  return prefersReducedMotion() || document.hidden
    ? "off"
    : (document.body.dataset.effects ?? "full");
}

/** What flashes over the board and then removes itself. None of it carries state. */
export class Effects {
  layer = create("div", { class: "effects", "aria-hidden": "true" });

  /** @param {Motion} motion */
  constructor(motion) {
    this.motion = motion;
  }

  /**
   * @param {string} shape A class in board.css.
   * @param {string} gem Gives it its colour.
   * @param {PropertyIndexedKeyframes} keyframes
   * @param {number} duration
   * @param {number} [delay]
   */
  #flash(shape, gem, keyframes, duration, delay = 0) {
    if (level() === "off") return;
    const element = this.layer.appendChild(create("div", { class: shape, "data-gem": gem[0] }));
    const timing = { duration, delay, easing: "ease-out", fill: /** @type {const} */ ("none") };
    this.motion.animate(element, keyframes, timing).onfinish = () => element.remove();
  }

  /** @param {Placed[]} cleared */
  shatter(cleared) {
    if (level() !== "full") return;
    const each = Math.min(4, Math.floor(SHARDS_A_STEP / cleared.length));
    for (const { at, gem } of cleared) {
      for (let shard = 0; shard < each; shard++) {
        const angle = (2 * Math.PI * (shard + Math.random())) / each;
        const end = offsetOf([at[0] + Math.sin(angle), at[1] + Math.cos(angle)]);
        const keyframes = {
          translate: [offsetOf(at), end],
          rotate: ["0rad", `${angle}rad`],
          opacity: [1, 1, 0],
        };
        this.#flash("shard", gem, keyframes, 420);
      }
    }
  }

  /**
   * A shape that grows from a cell and fades.
   * @param {"shock" | "spark" | "dial" | "flare"} shape
   * @param {Placed} origin
   * @param {number} cells How wide it becomes.
   * @param {{turns?: number, duration?: number, delay?: number}} [options]
   */
  burst(shape, { at, gem }, cells, { turns = 0, duration = 350, delay = 0 } = {}) {
    const [translate, rotate] = [
      [offsetOf(at), offsetOf(at)],
      ["0turn", `${turns}turn`],
    ];
    const keyframes = { translate, rotate, scale: [0.4, cells], opacity: [1, 1, 0] };
    this.#flash(shape, gem, keyframes, duration, delay);
  }

  /**
   * @param {Position} at
   * @param {boolean} alongRow
   * @param {number} [delay]
   */
  bolt([row, column], alongRow, delay = 0) {
    const line = alongRow ? row : column;
    if (line < 0 || line >= SIZE) return;
    const place = alongRow
      ? `translateY(${row * 100}%)`
      : `translate(${((column - MIDDLE) * 100) / SIZE}%, ${MIDDLE * 100}%) rotate(90deg)`;
    const transform = [0.4, -1.2, 1, -0.6].map((height) => `${place} scaleY(${height})`);
    this.#flash("bolt", "B", { transform, opacity: [1, 1, 1, 0] }, 300, delay);
  }

  /**
   * @param {Position} from
   * @param {Placed} target
   */
  beam([row, column], { at, gem }) {
    const [down, across] = [at[0] - row, at[1] - column];
    const start = `translate(${((column + 0.5) * 100) / SIZE}%, ${row * 100}%)`;
    const aimed = `${start} rotate(${Math.atan2(down, across)}rad)`;
    const length = Math.hypot(down, across) / SIZE;
    const transform = [0, length, length].map((reach) => `${aimed} scaleX(${reach})`);
    this.#flash("beam", gem, { transform, opacity: [1, 1, 0] }, 450);
  }

  /** @param {number} reach In pixels. */
  shake(reach) {
    const board = this.layer.parentElement;
    if (level() !== "full" || !board) return;
    const translate = [0, 1, -0.8, 0.5, -0.3, 0].map((n) => `${n * reach}px ${(-n * reach) / 2}px`);
    this.motion.animate(board, { translate }, { duration: 300 });
  }

  /**
   * Lets text rise from a place, kept clear of the board's edges.
   * @param {string} text
   * @param {Position} at
   * @param {number} size In hundredths of the board's width.
   * @param {number} [duration]
   */
  float(text, at, size, duration = 700) {
    if (document.hidden) return;
    const [row, column] = [Math.max(at[0], 1), Math.min(Math.max(at[1], 1), SIZE - 2)];
    const element = this.layer.appendChild(create("div", { class: "floater" }));
    element.style.setProperty("--size", String(size));
    element.style.translate = offsetOf([row, column]);
    element.textContent = text;
    const rise = prefersReducedMotion() ? {} : { transform: ["scale(0.7)", "translateY(-80%)"] };
    const fading = element.animate(
      { ...rise, opacity: [1, 1, 0] },
      { duration, easing: "ease-out" },
    );
    fading.onfinish = () => element.remove();
  }

  /** @param {string} text Shown across the top half of the board. */
  proclaim(text) {
    this.float(text, [2, MIDDLE], 8);
  }
}
