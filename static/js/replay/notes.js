import { find, fromTemplate, setText } from "../dom.js";
import { call } from "../net/api.js";

/** @import { Reel } from "./reel.js" */
/** @typedef {{id: number, move: number, author: string, text: string}} Note */

/** A mentor's notes, each of which leads to its move. */
export class Notes {
  #hasAdded = false;

  /**
   * @param {Reel} reel
   * @param {string} path
   */
  constructor(reel, path) {
    this.reel = reel;
    this.path = path;
    find("#notes").addEventListener("submit", (event) => this.#add(event));
    // A late first answer would hide a note that has been added meanwhile.
    call(path).then((answer) => this.#hasAdded || this.#show(answer?.notes ?? []));
  }

  /** @param {Event} event */
  async #add(event) {
    event.preventDefault();
    const field = /** @type {HTMLInputElement} */ (find("#notes [name=text]"));
    const body = { move: this.reel.position, text: field.value };
    const answer = await call(this.path, { method: "POST", body });
    if (!answer) return;
    this.#hasAdded = true;
    field.value = "";
    this.#show(answer.notes);
  }

  /** @param {Note[]} notes */
  #show(notes) {
    find("#notes ol").replaceChildren(...notes.map((note) => this.#draw(note)));
  }

  /** @param {Note} note */
  #draw({ id, move, author, text }) {
    const item = fromTemplate("#note");
    setText(find("p", item), `${author}: ${text}`);
    setText(find("[data-go]", item), move ? `Show move ${move}` : "Show the start");
    find("[data-go]", item).addEventListener("click", async () => {
      await this.reel.seek(move - 1);
      if (move) this.reel.step();
    });
    find("[data-delete]", item).addEventListener("click", async () => {
      if (await call(`notes/${id}`, { method: "DELETE" })) item.remove();
    });
    return item;
  }
}
