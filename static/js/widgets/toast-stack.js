import { create, find } from "../dom.js";

const SHOWN_FOR_MS = 6000;
const MOST_SHOWN = 4;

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
    for (const toast of this.children) {
      setTimeout(() => toast.remove(), Number(toast.getAttribute("data-ms") ?? SHOWN_FOR_MS));
    }
  }
}

customElements.define("toast-stack", ToastStack);

/**
 * @param {string} message
 * @param {string} [url] Where it leads.
 * @param {number} [forMs]
 */
export function showToast(message, url, forMs = SHOWN_FOR_MS) {
  const stack = find("#toasts");
  if (stack.lastElementChild?.textContent === message) return;
  const toast = create("div", { class: "toast", "data-ms": String(forMs) });
  const line = toast.appendChild(create("p"));
  (url ? line.appendChild(create("a", { href: url })) : line).textContent = message;
  stack.append(toast);
  if (stack.children.length > MOST_SHOWN) stack.firstElementChild?.remove();
}
