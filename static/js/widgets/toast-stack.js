import { create, find } from "../dom.js";

const SHOWN_FOR_MS = 6000;

/** Lets toasts be dismissed, and removes each after a while, however it arrived. */
class ToastStack extends HTMLElement {
  #observer = new MutationObserver(() => this.#expire());

  connectedCallback() {
    this.addEventListener("click", (event) => {
      if (event.target instanceof Element) event.target.closest(".toast")?.remove();
    });
    this.#observer.observe(this, { childList: true });
    this.#expire();
  }

  disconnectedCallback() {
    this.#observer.disconnect();
  }

  #expire() {
    for (const toast of this.children) setTimeout(() => toast.remove(), SHOWN_FOR_MS);
  }
}

customElements.define("toast-stack", ToastStack);

/** @param {string} message */
export function showToast(message) {
  const stack = find("#toasts");
  if (stack.lastElementChild?.textContent === message) return;
  const toast = create("div", { class: "toast" });
  toast.appendChild(create("p")).textContent = message;
  stack.append(toast);
}
