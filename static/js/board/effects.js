import { create, prefersReducedMotion } from "../dom.js";
import { offsetOf, SIZE } from "./cells.js";
import { colourOf } from "./gems.js";

/** @import { Position } from "./cells.js" */
/** @import { Motion } from "./motion.js" */

const SHARDS_A_STEP = 48;
const MIDDLE = (SIZE - 1) / 2;

/** What flashes over the board and then removes itself. None of it carries state. */
export class Effects {
  layer = create("div", { class: "effects", "aria-hidden": "true" });

  /** @param {Motion} motion */
  constructor(motion) {
    this.motion = motion;
  }

  /**
   * @param {string} className
   * @param {PropertyIndexedKeyframes} keyframes
   * @param {number} duration
   */
  #flash(className, keyframes, duration) {
    if (prefersReducedMotion() || document.hidden) return;
    const element = this.layer.appendChild(create("div", { class: className }));
    const timing = { duration, easing: "ease-out" };
    this.motion.animate(element, keyframes, timing).onfinish = () => element.remove();
  }

  /** @param {{at: Position, gem: string}[]} cleared */
  shatter(cleared) {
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
        this.#flash(`shard ${colourOf(gem)}`, keyframes, 420);
      }
    }
  }

  /**
   * @param {{at: Position, gem: string}} fired
   * @param {{at: Position, gem: string}[]} cleared
   */
  fire({ at, gem }, cleared) {
    if (gem === "*") {
      for (const target of cleared.slice(0, SHARDS_A_STEP / 2)) this.#beam(at, target);
    } else if (gem[1] === "h" || gem[1] === "v") {
      this.#bolt(at, gem[1] === "h");
    } else {
      const place = offsetOf(at);
      const scale = [0.4, gem[1] === "b" ? 4 : 2];
      const keyframes = { translate: [place, place], scale, opacity: [1, 1, 0] };
      this.#flash(`shock ${colourOf(gem)}`, keyframes, 350);
    }
  }

  /**
   * @param {Position} at
   * @param {boolean} alongRow
   */
  #bolt([row, column], alongRow) {
    const place = alongRow
      ? `translateY(${row * 100}%)`
      : `translate(${((column - MIDDLE) * 100) / SIZE}%, ${MIDDLE * 100}%) rotate(90deg)`;
    const transform = [0.4, -1.2, 1, -0.6].map((height) => `${place} scaleY(${height})`);
    this.#flash("bolt", { transform, opacity: [1, 1, 1, 0] }, 300);
  }

  /**
   * @param {Position} from
   * @param {{at: Position, gem: string}} target
   */
  #beam([row, column], { at, gem }) {
    const [down, across] = [at[0] - row, at[1] - column];
    const start = `translate(${((column + 0.5) * 100) / SIZE}%, ${row * 100}%)`;
    const aimed = `${start} rotate(${Math.atan2(down, across)}rad)`;
    const length = Math.hypot(down, across) / SIZE;
    const transform = [0, length, length].map((reach) => `${aimed} scaleX(${reach})`);
    this.#flash(`beam ${colourOf(gem)}`, { transform, opacity: [1, 1, 0] }, 450);
  }

  /**
   * Lets text rise from a place, kept clear of the board's edges.
   * @param {string} text
   * @param {Position} at
   * @param {number} size In hundredths of the board's width.
   */
  float(text, at, size) {
    if (document.hidden) return;
    const [row, column] = [Math.max(at[0], 1), Math.min(Math.max(at[1], 1), SIZE - 2)];
    const element = this.layer.appendChild(create("div", { class: "floater" }));
    element.style.setProperty("--size", String(size));
    element.style.translate = offsetOf([row, column]);
    element.appendChild(create("b", { class: "gold" })).textContent = text;
    const rise = prefersReducedMotion() ? {} : { transform: ["scale(0.7)", "translateY(-80%)"] };
    const fading = element.animate(
      { ...rise, opacity: [1, 1, 0] },
      { duration: 700, easing: "ease-out" },
    );
    fading.onfinish = () => element.remove();
  }
}
