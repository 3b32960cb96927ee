import { find } from "../dom.js";

const PAUSE_MS = 90;

/** Suggests games under the search field. The focus stays in the field throughout. */
class SearchBox extends HTMLElement {
  #request = new AbortController();
  #timer = 0;

  get #field() {
    return /** @type {HTMLInputElement} */ (find("input", this));
  }

  get #list() {
    return find("[role=listbox]", this);
  }

  get #options() {
    return [...this.#list.querySelectorAll("a")];
  }

  get #chosen() {
    return this.#options.find((option) => option.ariaSelected === "true");
  }

  connectedCallback() {
    this.addEventListener("input", () => this.#suggestSoon());
    this.addEventListener("keydown", (event) => this.#onKey(event));
    this.addEventListener("focusout", () => this.#close());
    // Or the field would lose the focus, and the list close, before the click lands.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
    this.closest("form")?.addEventListener("submit", () => this.#close());
  }

  disconnectedCallback() {
    this.#cancel();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (this.#list.hidden) this.#suggestSoon();
      else this.#move(step);
    } else if (event.key === "Enter" && this.#chosen) {
      event.preventDefault();
      this.#chosen.click();
    } else if (event.key === "Escape" && !this.#list.hidden) {
      event.preventDefault();
      this.#close();
    }
  }

  /**
   * Past either end is the field itself, where Enter searches for what was typed.
   * @param {number} step
   */
  #move(step) {
    const stops = [undefined, ...this.#options];
    this.#choose(stops.at((stops.indexOf(this.#chosen) + step) % stops.length));
  }

  /** @param {HTMLElement} [chosen] */
  #choose(chosen) {
    for (const option of this.#options) option.ariaSelected = String(option === chosen);
    this.#field.setAttribute("aria-activedescendant", chosen?.id ?? "");
    chosen?.scrollIntoView({ block: "nearest" });
  }

  #suggestSoon() {
    this.#cancel();
    this.#choose();
    if (this.#field.value.trim()) this.#timer = setTimeout(() => this.#suggest(), PAUSE_MS);
    else this.#close();
  }

  async #suggest() {
    this.#request = new AbortController();
    const { signal } = this.#request;
    const address = `${this.dataset.from}?${new URLSearchParams({ q: this.#field.value })}`;
    try {
      const response = await fetch(address, { signal });
      this.#show(response.ok ? await response.text() : "");
    } catch {
      // Enter still searches, and says so if that fails too.
      if (!signal.aborted) this.#show("");
    }
  }

  /** @param {string} markup Rendered, and escaped, by the server. */
  #show(markup) {
    this.#list.innerHTML = markup;
    this.#list.hidden = !markup.trim();
    this.#choose();
    find("[role=status]", this).textContent = markup ? `Suggestions: ${this.#options.length}` : "";
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#request.abort();
  }

  #close() {
    this.#cancel();
    this.#show("");
  }
}

customElements.define("search-box", SearchBox);
