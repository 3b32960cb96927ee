import { sound } from "../board/sound.js";
import { find, setText } from "../dom.js";
import { announce } from "./commentary.js";
import { minutesAndSeconds } from "./format.js";

/** @import { MatchState } from "./state.js" */

const URGENT_SECONDS = 10;
const ANNOUNCED_SECONDS = [30, 10];
const CHANGE_SHOWN_MS = 2000;

/** The timer and its bar, where the game has a clock. */
export class Clock {
  #seconds = Infinity;
  #changeTimer = 0;

  /** @param {MatchState} state */
  show({ clock, game, mayMove }) {
    if (!clock) return;
    const { msLeft, msFull } = clock;
    const seconds = Math.ceil(msLeft / 1000);
    const share = Math.min(msLeft / msFull, 1);
    const isUrgent = game.status === "active" && seconds <= URGENT_SECONDS / (game.turn ? 2 : 1);
    setText(find("#time-left"), minutesAndSeconds(msLeft));
    find("#time-bar").style.translate = `${100 * (share - 1)}%`;
    find("#clock").classList.toggle("urgent", isUrgent);
    if (mayMove && !game.turn && seconds > this.#seconds + 2) this.showChange(5);
    if (mayMove && seconds === this.#seconds - 1) {
      if (isUrgent) sound.tick();
      if (ANNOUNCED_SECONDS.includes(seconds)) announce(`${seconds} seconds left.`);
    }
    this.#seconds = seconds;
  }

  /** @param {number} seconds */
  showChange(seconds) {
    const pill = find("#extra-time");
    setText(find("span", pill), `${seconds > 0 ? "+" : "−"}${Math.abs(seconds)} s`);
    pill.classList.toggle("warning", seconds < 0);
    pill.hidden = false;
    clearTimeout(this.#changeTimer);
    this.#changeTimer = setTimeout(() => pill.setAttribute("hidden", ""), CHANGE_SHOWN_MS);
  }
}
