import { find, setText } from "../dom.js";
import { Stage } from "../duel/stage.js";
import { number } from "../match/format.js";
import { Reel } from "./reel.js";

/** @import { BoardView } from "../board/view.js" */
/** @import { DuelEvent } from "../net/messages.js" */

const LONGEST_GAP_MS = 1500;

/** Plays a duel on both boards. A position is the moment before one of the chosen seat's swaps. */
export class DuelReel extends Reel {
  /**
   * @param {BoardView} view
   * @param {DuelEvent[]} events
   * @param {number} seatId
   * @param {Record<string, string>} names By seat.
   */
  constructor(view, events, seatId, names) {
    const frames = events.flatMap(({ play }) => (play?.seatId === seatId ? [play] : []));
    super(view, { board: [], progress: null, frames }, true);
    this.events = events;
    this.stage = Stage.around(view, view.motion);
    const rivalId = Number(Object.keys(names).find((id) => Number(id) !== seatId));
    [seatId, rivalId].forEach((id, index) => {
      this.stage.lanes[index].seat(id, names[id]);
      this.stage.lanes[index].hurries = false;
    });
  }

  /** How many events lie before the present position. */
  get #past() {
    const next = this.recording.frames[this.position];
    return next ? this.events.findIndex(({ play }) => play === next) : this.events.length;
  }

  /** @param {() => boolean} [isCurrent] */
  async advance(isCurrent = () => true) {
    const from = this.#past;
    // Playing on, the attacks stay in the air.
    if (this.stage.duel !== this.events[from - 1].duel) this.showBoard();
    if (from === this.events.length) return;
    this.position++;
    this.showControls();
    for (let index = from, until = this.#past; index < until && isCurrent(); index++) {
      const [event, next] = [this.events[index], this.events[index + 1]];
      this.stage.perform(event);
      const gap = next ? next.duel.nowMs - event.duel.nowMs : 0;
      await this.view.motion.pause(Math.min(gap, LONGEST_GAP_MS));
    }
    await this.stage.settled;
    this.#showScore();
  }

  showBoard() {
    this.stage.reset(this.events[this.#past - 1].duel);
    this.#showScore();
  }

  #showScore() {
    setText(find("#score"), number(this.stage.lanes[0].side?.score ?? 0));
  }
}
