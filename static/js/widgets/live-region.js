import { find } from "../dom.js";
import { show } from "../net/live.js";

const TRY_AGAIN_MS = 300;

/** A part of a page that the server sends afresh whenever it changes. */
class LiveRegion extends HTMLElement {
  /** @type {string[]} */
  #lines = [];
  #timer = 0;
  #stop = () => {};

  connectedCallback() {
    this.#stop = show(this.getAttribute("name") ?? "", ({ type, lines }) => {
      // The page itself then says what became of it.
      if (type === "gone") return location.reload();
      this.#lines = lines.map((/** @type {string | number} */ line) =>
        typeof line === "number" ? this.#lines[line] : line,
      );
      this.#replace();
    });
  }

  disconnectedCallback() {
    this.#stop();
    clearTimeout(this.#timer);
  }

  /** It waits for a press or an open menu, and keeps the focus, choices and sideways scrolling. */
  #replace() {
    clearTimeout(this.#timer);
    if (this.querySelector(":active, :popover-open, :is(input, select):focus")) {
      this.#timer = setTimeout(() => this.#replace(), TRY_AGAIN_MS);
      return;
    }
    const before = [...this.querySelectorAll("[id]")].map(stateOf);
    this.innerHTML = this.#lines.join("\n");
    for (const field of this.querySelectorAll("[name=csrfmiddlewaretoken]")) {
      field.setAttribute("value", find("meta[name=csrf-token]").getAttribute("content") ?? "");
    }
    before.forEach(restore);
  }
}

/** @param {Element} part */
function stateOf(part) {
  const choice = part instanceof HTMLSelectElement ? part.value : null;
  return { id: part.id, left: part.scrollLeft, hasFocus: part === document.activeElement, choice };
}

/** @param {ReturnType<typeof stateOf>} state */
function restore({ id, left, hasFocus, choice }) {
  const part = document.getElementById(id);
  if (left) part?.scrollTo({ left });
  if (hasFocus) part?.focus({ preventScroll: true });
  // If that choice has gone, none is made, so that nobody else is picked unnoticed.
  if (choice !== null && part instanceof HTMLSelectElement) part.value = choice;
}

customElements.define("live-region", LiveRegion);
