import { find, prefersReducedMotion, setText } from "../dom.js";
import { Tray } from "./tray.js";

/** @import { Position } from "../board/cells.js" */
/** @import { Motion } from "../board/motion.js" */
/** @import { BoardView } from "../board/view.js" */
/** @import { DuelSide, Play } from "../net/messages.js" */

const DANGER_WITHIN = 10;
const HURRIED_SPEED = 3;
const PLAYS_KEPT = 4;
/** A swap's `play` follows the news of it. Any later, and it has been lost. */
const PLAY_AWAITED_MS = 500;
/** The same as the server's, less a slow line's delay. */
const SOFT_MS = 700;

/** One duellist's board, with its ice and its gauge. */
export class Lane {
  seatId = 0;
  name = "";
  /** Whether its gems are moved by somebody else, as a player's own are by their `Mover`. */
  isDriven = false;
  /** A replay keeps the pace that was chosen. */
  hurries = true;
  isBusy = false;
  /** @type {DuelSide | null} */
  side = null;
  /** Settles when the board has played all that it was given. */
  played = Promise.resolve();
  #seq = -1;
  /** @type {Play[]} */
  #plays = [];
  #awaiting = 0;
  /** @type {WeakMap<HTMLElement, number>} */
  #frozenAt = new WeakMap();

  /**
   * @param {BoardView} view
   * @param {HTMLElement} holder Has the gauge and the board.
   * @param {Motion} motion That of the attacks.
   */
  constructor(view, holder, motion) {
    this.view = view;
    this.gauge = find(".gauge", holder);
    this.board = find(".board", holder);
    this.tray = new Tray(find(".tray", holder), this.board, motion);
    this.board.classList.add("duelling");
  }

  /**
   * @param {number} seatId
   * @param {string} name
   */
  seat(seatId, name) {
    [this.seatId, this.name] = [seatId, name];
    setText(find(".name", this.gauge), name);
  }

  /**
   * @param {DuelSide} side
   * @param {number} knockoutAt
   * @param {boolean} isStill Shows it at once, whatever came before.
   */
  show(side, knockoutAt, isStill) {
    this.side = side;
    const thrown = Math.floor(side.shards / 2);
    const heat = find(".heat", this.gauge);
    setText(find(".frost b", this.gauge), String(side.obstacles.length));
    setText(find(".frost small", this.gauge), `/${knockoutAt}`);
    setText(find(".shards", heat), thrown ? `+${thrown}` : "");
    heat.dataset.heat = String(side.heat);
    heat.ariaLabel = `Heat ${side.heat}, and ${thrown} ice to throw back`;
    const isInDanger = side.obstacles.length + side.threatened.length > knockoutAt - DANGER_WITHIN;
    for (const part of [this.gauge, this.board]) part.classList.toggle("in-danger", isInDanger);
    this.view.mark("threatened", side.threatened);
    this.tray.show(side.incoming);
    if (isStill && !this.isDriven) this.#seq = side.seq;
    this.#catchUp(isStill);
  }

  /** @param {boolean} [isStill] */
  #catchUp(isStill = false) {
    const { side } = this;
    clearTimeout(this.#awaiting);
    if (!side || this.isBusy) return;
    if (side.seq === this.#seq) {
      if (!this.isDriven) this.view.show(side.board);
      this.#freeze(side.obstacles, isStill);
    } else if (side.seq > this.#seq && !this.isDriven) {
      this.#awaiting = setTimeout(() => this.rest(side.seq, side.obstacles), PLAY_AWAITED_MS);
    }
  }

  /**
   * The gems have come to rest after so many swaps. Ice that landed meanwhile is shown now.
   * @param {number} seq
   * @param {Position[]} obstacles As that swap left them.
   */
  rest(seq, obstacles) {
    [this.#seq, this.isBusy] = [seq, false];
    if (this.side?.seq !== seq) this.#freeze(obstacles, true);
    this.#catchUp();
  }

  /**
   * @param {Position[]} obstacles
   * @param {boolean} isStill
   */
  #freeze(obstacles, isStill) {
    const fresh = this.view.freeze(obstacles).reverse();
    fresh.forEach((gem, index) => {
      this.#frozenAt.set(gem, performance.now());
      const timing = { duration: 260, delay: 100 + 14 * index, easing: "ease-out" };
      if (!isStill) this.view.motion.animate(gem, { scale: [1, 1.3, 0.92, 1] }, timing);
    });
  }

  /**
   * Rattles whichever of these gems ice holds, and says whether it holds any.
   * @param {Position[]} positions
   */
  holds(positions) {
    const held = positions.flatMap((at) => {
      const gem = this.view.gemAt(at);
      const isHard = gem && performance.now() - (this.#frozenAt.get(gem) ?? 0) > SOFT_MS;
      return isHard && gem.classList.contains("frozen") && !this.isBusy ? [gem] : [];
    });
    const rotate = ["0deg", "-7deg", "6deg", "-3deg", "0deg"];
    for (const gem of held) this.view.motion.animate(gem, { rotate }, { duration: 220 });
    return held.length > 0;
  }

  /** @param {number} duration */
  windUp(duration) {
    const easing = prefersReducedMotion() ? "steps(1)" : "linear";
    const keyframes = { scale: ["0 1", "1 1"], opacity: [0.5, 0.5] };
    const filling = find(".wind-up i", this.gauge).animate(keyframes, { duration, easing });
    filling.playbackRate = this.tray.motion.speed;
  }

  /**
   * Plays a swap, after whatever is playing.
   * @param {Play} play
   */
  witness(play) {
    if (play.seq <= this.#seq) return;
    this.#plays = [...this.#plays, play].slice(-PLAYS_KEPT);
    if (!this.isBusy) this.played = this.#showPlays();
  }

  async #showPlays() {
    const { view } = this;
    for (let play = this.#plays.shift(); play; play = this.#plays.shift()) {
      this.isBusy = true;
      clearTimeout(this.#awaiting);
      if (this.hurries) view.motion.speed = this.#plays.length ? HURRIED_SPEED : 1;
      view.show(play.before);
      await view.swap(play.from, play.to);
      await view.resolve(play.from, play.to, play);
      view.show(play.board);
      this.rest(play.seq, play.obstacles ?? []);
    }
  }
}
