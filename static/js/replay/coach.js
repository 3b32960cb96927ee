import { describe, writeSwap } from "../board/cells.js";
import { BoardInput } from "../board/input.js";
import { find, fromTemplate, markCurrent, setText } from "../dom.js";
import { number } from "../match/format.js";

/** @import { Position } from "../board/cells.js" */
/** @import { Played } from "../net/messages.js" */
/** @import { Reel } from "./reel.js" */
/** @typedef {{swap: [Position, Position], points: number}} Option */
/** @typedef {{seq: number, played: Option, best: Option}} Moment */

const LOOK_MS = 700;

/** Lists the moves where the most was to be had, and lets each be tried again. */
export class Coach {
  /** @type {Moment | null} */
  #trying = null;
  #list = find("#moments");

  /**
   * @param {Reel} reel
   * @param {Moment[]} moments
   * @param {(seq: number, swap: string) => Promise<{move: Played, points: number} | null>} retry
   */
  constructor(reel, moments, retry) {
    this.reel = reel;
    this.retry = retry;
    this.input = new BoardInput(reel.view, (from, to) => this.#swap(from, to));
    this.#list.append(...moments.map((moment, index) => this.#describe(moment, index)));
    if (!moments.length)
      this.#say("No match was made in this game, so there is nothing to review.");
    this.stop();
  }

  stop() {
    this.#trying = null;
    this.reel.view.grid.inert = true;
    this.reel.view.mark("hinted", []);
    markCurrent([...this.#list.children], -1);
  }

  /**
   * @param {Moment} moment
   * @param {number} index
   */
  #describe(moment, index) {
    const [item, { seq, played, best }] = [fromTemplate("#moment"), moment];
    const missed = best.points - played.points;
    setText(find("b", item), `Move ${seq}: ${missed ? `${number(missed)} missed` : "well found"}`);
    const had = `${number(best.points)} points were on the board`;
    setText(
      find("p", item),
      `${had}, and the move took ${missed ? number(played.points) : "them"}.`,
    );
    find("[data-try]", item).addEventListener("click", async () => {
      await this.#setUp(moment, index);
      this.#say(`Your move. Find the swap that is worth ${number(best.points)}.`);
      this.input.focus();
    });
    find("[data-show]", item).addEventListener("click", async () => {
      await this.#setUp(moment, index);
      this.reel.view.mark("hinted", best.swap);
      this.#say(`Swap ${best.swap.map(describe).join(" with ")}. Make the move to see it.`);
    });
    return item;
  }

  /**
   * @param {Moment} moment
   * @param {number} index
   */
  async #setUp(moment, index) {
    this.stop();
    await this.reel.seek(moment.seq - 1);
    this.#trying = moment;
    this.reel.view.grid.inert = false;
    markCurrent([...this.#list.children], index);
    find(".controls").scrollIntoView({ block: "start" });
  }

  /**
   * @param {Position} from
   * @param {Position} to
   */
  #swap(from, to) {
    const [moment, { view }] = [this.#trying, this.reel];
    if (!moment) return;
    this.#trying = null;
    view.mark("hinted", []);
    this.reel.interrupt(async (isCurrent) => {
      const asked = this.retry(moment.seq, writeSwap(from, to));
      const [answer] = await Promise.all([asked, view.swap(from, to)]);
      await view.resolve(from, to, answer?.move ?? null);
      if (answer) this.#say(judge(answer.points, moment));
      await view.motion.pause(answer?.points ? LOOK_MS : 0);
      if (!isCurrent()) return;
      this.reel.seek(moment.seq - 1).then(() => {
        this.#trying = view.grid.inert ? null : moment;
      });
    });
  }

  /** @param {string} text */
  #say(text) {
    setText(find("#verdict"), text);
  }
}

/**
 * @param {number} points
 * @param {Moment} moment
 */
function judge(points, { best, played }) {
  if (!points) return "That makes no match. Try another.";
  if (points >= best.points) return `That is it: ${number(points)} points, the best there was.`;
  const better = points > played.points ? ", better than in the game" : "";
  return `${number(points)} points${better}. There is a swap worth ${number(best.points)}.`;
}
