import { prefersReducedMotion } from "../dom.js";

const REDUCED_MS = 100;
const HURRIED_SPEED = 3;

/**
 * Paces the board's animations. Elements are always put in their final state first and animated
 * towards it, so a skipped or dropped animation can never leave the board wrong.
 */
export class Motion {
  isHurried = false;

  /** @param {number} ms */
  #scaled(ms) {
    return this.isHurried ? ms / HURRIED_SPEED : ms;
  }

  /**
   * With reduced motion, `calm` plays instead: by default, a short fade in.
   * @param {Element} element
   * @param {Keyframe[] | PropertyIndexedKeyframes} keyframes
   * @param {{duration: number, delay?: number, easing?: string, fill?: FillMode}} timing
   * @param {PropertyIndexedKeyframes} [calm]
   */
  animate(element, keyframes, timing, calm = { opacity: [0, 1] }) {
    const fill = timing.fill ?? "backwards";
    if (prefersReducedMotion()) return element.animate(calm, { duration: REDUCED_MS, fill });
    const [duration, delay] = [this.#scaled(timing.duration), this.#scaled(timing.delay ?? 0)];
    return element.animate(keyframes, { ...timing, duration, delay, fill });
  }

  /**
   * @param {number} ms
   * @returns {Promise<void>}
   */
  async wait(ms) {
    if (document.hidden) return;
    const pause = prefersReducedMotion() ? Math.min(ms, REDUCED_MS) : this.#scaled(ms);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
