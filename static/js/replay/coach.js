import { describe, writeSwap } from "../board/cells.js";
import { BoardInput } from "../board/input.js";
import { find, fromTemplate, markCurrent, setText } from "../dom.js";
import { account, headline, task, verdict } from "./verdicts.js";

/** @import { Position } from "../board/cells.js" */
/** @import { Reel } from "./reel.js" */
/** @import { Moment, Try } from "./verdicts.js" */

const LOOK_MS = 700;

/** Lists the moves where the most was to be had, and lets each be tried again. */
export class Coach {
  /** @type {Moment | null} */
  #trying = null;
  #list = find("#moments");

  /**
   * @param {Reel} reel
   * @param {Moment[] | null} moments Null if they could not be fetched.
   * @param {(seq: number, swap: string) => Promise<Try | null>} retry
   */
  constructor(reel, moments, retry) {
    this.reel = reel;
    this.retry = retry;
    this.input = new BoardInput(reel.view, (from, to) => this.#swap(from, to));
    this.#list.append(...(moments ?? []).map((moment, index) => this.#describe(moment, index)));
    if (!moments) this.#say("The coach could not be reached. Reload the page to try again.");
    else if (!moments.length)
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
    const [item, { seq, best }] = [fromTemplate("#moment"), moment];
    setText(find("b", item), `Move ${seq}: ${headline(moment)}`);
    setText(find("p", item), account(moment));
    find("[data-try]", item).addEventListener("click", async () => {
      await this.#setUp(moment, index);
      this.#say(`Your move. ${task(moment)}`);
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
      this.#say(answer ? verdict(answer, moment) : "That swap could not be checked. Try it again.");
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
