import { showToast } from "./toast-stack.js";

class CopyLink extends HTMLElement {
  connectedCallback() {
    this.addEventListener("click", () => copy(this.dataset.link ?? location.href));
  }
}

/** @param {string} link */
async function copy(link) {
  try {
    await navigator.clipboard.writeText(link);
    showToast("The link is copied.");
  } catch {
    // Browsers offer no clipboard over plain http.
    prompt("Copy this link:", link);
  }
}

customElements.define("copy-link", CopyLink);
