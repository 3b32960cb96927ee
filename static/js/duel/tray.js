import { create, find, prefersReducedMotion, setText } from "../dom.js";

/** @import { Motion } from "../board/motion.js" */
/** @import { DuelSide } from "../net/messages.js" */

const BUILD_MS = 420;
const LAUNCH_MS = 950;
const ANSWER_MS = 650;
const DIVE_MS = 240;

/** The attacks that hang over a board. Each is put in its place, and then animated towards it. */
export class Tray {
  /** @type {Map<number, HTMLElement>} */
  #chips = new Map();

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} board The one that they threaten.
   * @param {Motion} motion
   */
  constructor(element, board, motion) {
    this.element = element;
    this.board = board;
    this.motion = motion;
  }

  /** @param {DuelSide["incoming"]} incoming */
  show(incoming) {
    for (const [landsMs, chip] of this.#chips) {
      if (incoming.some((attack) => attack.landsMs === landsMs)) continue;
      chip.remove();
      this.#chips.delete(landsMs);
    }
    for (const { amount, landsMs } of incoming) {
      const chip = this.#chips.get(landsMs) ?? this.element.appendChild(draw("attack", amount));
      chip.dataset.amount = String(amount);
      setText(find("span", chip), String(amount));
      this.#chips.set(landsMs, chip);
    }
  }

  /**
   * It counts up and swells over its sender's board, and flies here.
   * @param {number} landsMs
   * @param {HTMLElement} sender
   */
  launch(landsMs, sender) {
    const chip = this.#chips.get(landsMs);
    if (!chip) return;
    const from = way(chip, sender, 0.2);
    const keyframes = [
      { translate: from, scale: 0, easing: "ease-out" },
      { translate: from, scale: 2, offset: 0.4 },
      { translate: from, scale: 1.7, offset: 0.5, easing: "ease-in-out" },
      { translate: "0 0", scale: 1.25, offset: 0.9 },
      { translate: "0 0", scale: 1 },
    ];
    const flight = this.motion.animate(chip, keyframes, { duration: LAUNCH_MS });
    const countUp = () => {
      const built = flight.playState === "running" ? Number(flight.currentTime) / BUILD_MS : 1;
      const shown = Math.max(Math.ceil(Math.min(built, 1) * Number(chip.dataset.amount)), 1);
      setText(find("span", chip), String(shown));
      if (built < 1) requestAnimationFrame(countUp);
    };
    if (!prefersReducedMotion()) countUp();
  }

  /**
   * @param {number} landsMs
   * @param {number} duration
   */
  burnFuse(landsMs, duration) {
    const fuse = this.#chips.get(landsMs)?.appendChild(create("i"));
    const easing = prefersReducedMotion() ? "steps(4)" : "linear";
    const burning = fuse?.animate({ scale: ["1 1", "0 1"] }, { duration, easing, fill: "both" });
    if (burning) burning.playbackRate = this.motion.speed;
  }

  /**
   * The board's own attack rises, and bursts against what was coming.
   * @param {number} amount
   */
  answer(amount) {
    const [ball, hit] = ["attack spent answer", "attack spent"].map((style) =>
      this.element.appendChild(draw(style, amount)),
    );
    const rising = [
      { translate: way(ball, this.board, 0.4), scale: 1.6, opacity: 1, easing: "ease-in" },
      { translate: "0 0", scale: 1, opacity: 1, offset: 0.45, easing: "ease-out" },
      { translate: "0 0", scale: 2.4, opacity: 0 },
    ];
    const knockedAway = [
      { opacity: 1, translate: "0 0", rotate: "0deg" },
      { opacity: 1, translate: "0 0", rotate: "0deg", offset: 0.45 },
      { opacity: 0, translate: "-120% -140%", rotate: "-140deg" },
    ];
    this.#spend(ball, rising, ANSWER_MS);
    this.#spend(hit, knockedAway, ANSWER_MS);
  }

  /** @param {number} amount */
  dive(amount) {
    const chip = this.element.appendChild(draw("attack spent", amount));
    const keyframes = [
      { translate: "0 0", scale: 1, opacity: 1, easing: "ease-in" },
      { translate: way(chip, this.board, 0.85), scale: 1.8, opacity: 1, offset: 0.7 },
      { translate: way(chip, this.board, 0.85), scale: 3, opacity: 0 },
    ];
    this.#spend(chip, keyframes, DIVE_MS);
  }

  /**
   * @param {HTMLElement} chip
   * @param {Keyframe[]} keyframes
   * @param {number} duration
   */
  #spend(chip, keyframes, duration) {
    const animation = this.motion.animate(chip, keyframes, { duration }, { opacity: [1, 0] });
    animation.onfinish = () => chip.remove();
  }
}

/**
 * @param {string} style
 * @param {number} amount
 */
function draw(style, amount) {
  const chip = create("span", { class: style });
  chip.appendChild(create("span")).textContent = String(amount);
  return chip;
}

/**
 * The `translate` from a chip to a point on a board's middle line.
 * @param {HTMLElement} chip
 * @param {HTMLElement} board
 * @param {number} depth From 0 at its top to 1 at its bottom.
 */
function way(chip, board, depth) {
  const [from, to] = [chip.getBoundingClientRect(), board.getBoundingClientRect()];
  const across = to.left + to.width / 2 - from.left - from.width / 2;
  return `${across}px ${to.top + to.height * depth - from.top - from.height / 2}px`;
}
