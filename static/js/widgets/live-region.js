import { follow } from "../net/live.js";

const AT_MOST_EVERY_MS = 1000;
const SECONDS_BETWEEN_CHECKS = 30;

/**
 * Fires `stale`, on which htmx fetches its content again, when its room says that it has changed.
 * Since that word may be lost, it also does so `every` so many seconds.
 */
class LiveRegion extends HTMLElement {
  #isStale = false;
  #fetchedAt = Date.now();
  #timer = 0;
  #unfollow = () => {};

  connectedCallback() {
    this.#unfollow = follow(this.getAttribute("room") ?? "", ({ type }) => {
      this.#isStale ||= ["changed", "following", "error"].includes(type);
      this.#check();
    });
    this.#timer = setInterval(() => this.#check(), AT_MOST_EVERY_MS / 2);
    this.addEventListener("htmx:beforeSwap", (event) => this.#keepSteady(event));
    this.addEventListener("htmx:responseError", (event) => {
      const isGone = [403, 404].includes(/** @type {CustomEvent} */ (event).detail.xhr.status);
      if (isGone && event.target === this) location.reload();
    });
    // A check that fails is not the reader's doing, and the next may succeed.
    for (const failure of ["htmx:sendError", "htmx:responseError"]) {
      this.addEventListener(failure, (event) => event.target === this && event.stopPropagation());
    }
  }

  disconnectedCallback() {
    this.#unfollow();
    clearInterval(this.#timer);
  }

  #check() {
    const age = Date.now() - this.#fetchedAt;
    const every = 1000 * Number(this.getAttribute("every") ?? SECONDS_BETWEEN_CHECKS);
    if (this.#isStale ? age < AT_MOST_EVERY_MS : age < every || document.hidden) return;
    [this.#isStale, this.#fetchedAt] = [false, Date.now()];
    this.dispatchEvent(new Event("stale"));
  }

  /**
   * Nothing that is in use is replaced, and what has been scrolled sideways stays so.
   * @param {Event} swap
   */
  #keepSteady(swap) {
    if (swap.target !== this) return;
    // The store's own handlers would close the drawer.
    swap.stopPropagation();
    if (this.querySelector(":active, :popover-open, :is(input, select):focus")) {
      swap.preventDefault();
      this.#isStale = true;
      return;
    }
    const scrolled = [...this.querySelectorAll("[id]")].filter((part) => part.scrollLeft);
    const places = scrolled.map(({ id, scrollLeft }) => ({ id, left: scrollLeft }));
    const restore = (/** @type {Event} */ event) => {
      event.stopPropagation();
      for (const { id, left } of places) document.getElementById(id)?.scrollTo({ left });
    };
    this.addEventListener("htmx:afterSwap", restore, { once: true });
  }
}

customElements.define("live-region", LiveRegion);
