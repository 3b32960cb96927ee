import { showToast } from "./toast-stack.js";

class CopyLink extends HTMLElement {
  connectedCallback() {
    this.addEventListener("click", () =>
      copy(this.dataset.link ?? location.href, this.dataset.done ?? "The link is copied."),
    );
  }
}

/**
 * @param {string} link
 * @param {string} confirmation
 */
async function copy(link, confirmation) {
  try {
    await navigator.clipboard.writeText(link);
    showToast(confirmation);
  } catch {
    // Browsers offer no clipboard over plain http.
    prompt("Copy this link:", link);
  }
}

customElements.define("copy-link", CopyLink);
