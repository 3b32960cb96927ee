import { prefersReducedMotion } from "../dom.js";

const REDUCED_MS = 100;

/**
 * Paces the board's animations. Elements are always put in their final state first and animated
 * towards it, so a skipped or dropped animation can never leave the board wrong.
 */
export class Motion {
  #speed = 1;
  /** @type {Set<Animation>} */
  #running = new Set();
  /** @type {Set<() => void>} */
  #waits = new Set();

  get speed() {
    return this.#speed;
  }

  /** It applies to what is already moving, too. */
  set speed(speed) {
    if (speed === this.#speed) return;
    this.#speed = speed;
    for (const animation of this.#running) animation.updatePlaybackRate(speed);
    for (const retime of this.#waits) retime();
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
    const animation = prefersReducedMotion()
      ? element.animate(calm, { duration: REDUCED_MS, fill })
      : element.animate(keyframes, { ...timing, fill });
    animation.playbackRate = this.#speed;
    if (document.hidden) animation.finish();
    this.#running.add(animation);
    animation.addEventListener("finish", () => this.#running.delete(animation));
    return animation;
  }

  /**
   * Waits for an animation of this length.
   * @param {number} ms
   */
  async wait(ms) {
    if (!document.hidden) await this.pause(prefersReducedMotion() ? Math.min(ms, REDUCED_MS) : ms);
  }

  /**
   * @param {number} ms At normal speed.
   * @returns {Promise<void>}
   */
  pause(ms) {
    return new Promise((resolve) => {
      let [left, since, speed, timer] = [ms, performance.now(), this.#speed, 0];
      const retime = () => {
        left -= (performance.now() - since) * speed;
        [since, speed] = [performance.now(), this.#speed];
        clearTimeout(timer);
        timer = setTimeout(() => {
          this.#waits.delete(retime);
          resolve();
        }, left / speed);
      };
      this.#waits.add(retime);
      retime();
    });
  }
}
