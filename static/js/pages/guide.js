import { readSwap, writeSwap } from "../board/cells.js";
import { BoardInput } from "../board/input.js";
import { BoardView } from "../board/view.js";
import { find, setText } from "../dom.js";
import { number } from "../match/format.js";
import { call } from "../net/api.js";

/** @import { Position } from "../board/cells.js" */
/** @import { Played } from "../net/messages.js" */

const POINTING_MS = 700;

/** A board to try a piece of advice on. The server plays each swap, and keeps nothing. */
class GuideExample extends HTMLElement {
  #view = new BoardView(find(".board", this));
  /** @type {string[]} */
  #swaps = [];
  #isOver = false;

  connectedCallback() {
    new BoardInput(this.#view, (from, to) => this.#alone(() => this.#swap(from, to)));
    find("[data-reset]", this).addEventListener("click", () => this.#alone(() => this.#reset()));
    find("[data-show]", this).addEventListener("click", () => this.#alone(() => this.#show()));
    this.#reset();
  }

  /** @param {() => unknown} action */
  async #alone(action) {
    if (this.#view.grid.ariaBusy === "true") return;
    this.#view.grid.ariaBusy = "true";
    await action();
    this.#view.grid.ariaBusy = "false";
  }

  #reset() {
    [this.#swaps, this.#isOver] = [[], false];
    this.#view.show(this.dataset.board?.split("/") ?? null);
    setText(find(".verdict", this), "");
  }

  async #show() {
    this.#reset();
    for (const swap of this.dataset.solution?.split(",").map(readSwap) ?? []) {
      this.#view.mark("hinted", swap);
      await this.#view.motion.pause(POINTING_MS);
      this.#view.mark("hinted", []);
      await this.#swap(...swap);
    }
  }

  /**
   * @param {Position} from
   * @param {Position} to
   */
  async #swap(from, to) {
    if (this.#isOver) return this.#reset();
    const swaps = [...this.#swaps, writeSwap(from, to)];
    /** @type {[Played | null, void]} */
    const [move] = await Promise.all([
      call(`guide/${this.id}?swaps=${swaps}`),
      this.#view.swap(from, to),
    ]);
    await this.#view.resolve(from, to, move);
    if (!(move?.legal && move.progress)) return;
    this.#swaps = swaps;
    this.#view.show(move.board);
    const isMet = move.progress.tally >= Number(this.dataset.target);
    this.#isOver = isMet || move.progress.movesLeft === 0;
    const verdict = isMet ? "That is it!" : this.#isOver ? "Not quite. Start again." : "Go on.";
    setText(find(".verdict", this), `${number(move.score)} points. ${verdict}`);
  }
}

customElements.define("guide-example", GuideExample);
