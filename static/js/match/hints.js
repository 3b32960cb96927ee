import { describe } from "../board/cells.js";
import { find, setText } from "../dom.js";
import { showToast } from "../widgets/toast-stack.js";
import { announce } from "./commentary.js";
import { counted } from "./format.js";

/** @import { BoardView } from "../board/view.js" */
/** @import { You } from "../net/messages.js" */

/** Marks the server's hint once the player has idled, and counts the possible matches. */
export class Hints {
  /** @type {You["hint"]} */
  #hint = null;
  #timer = 0;
  isWanted = true;

  /**
   * @param {BoardView} view
   * @param {number} idleMs
   */
  constructor(view, idleMs) {
    this.view = view;
    this.idleMs = idleMs;
  }

  /** @param {You} you */
  offer({ hint, possibleMatches }) {
    const wanted = this.isWanted ? hint : null;
    find("#possible").hidden = !wanted;
    setText(find("#possible"), counted(possibleMatches ?? 0, "match", "matches"));
    // The same state comes again at every sync, and must not restart the wait.
    if (String(wanted) === String(this.#hint)) return;
    this.withdraw();
    this.#hint = wanted;
    if (wanted) this.#timer = setTimeout(() => this.reveal(), this.idleMs);
  }

  withdraw() {
    clearTimeout(this.#timer);
    this.#hint = null;
    this.view.mark("hinted", []);
  }

  reveal() {
    if (!this.#hint) return showToast("There is no hint. Solo games offer them in the settings.");
    clearTimeout(this.#timer);
    this.view.mark("hinted", this.#hint);
    announce(`Hint: swap ${this.#hint.map(describe).join(" with ")}.`);
  }
}
