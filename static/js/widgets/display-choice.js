import { find, prefersReducedMotion } from "../dom.js";

const ONE_YEAR = 365 * 24 * 60 * 60;
const FOLD_MS = 200;

/** Flips the theme or the sidebar at once. Without script, the form inside does it by a reload. */
class DisplayChoice extends HTMLElement {
  connectedCallback() {
    this.addEventListener("submit", (event) => {
      event.preventDefault();
      const content = find(".page");
      const before = content.offsetLeft;
      choose(/** @type {HTMLButtonElement} */ (find("button", this)));
      if (prefersReducedMotion()) return;
      const translate = [`${before - content.offsetLeft}px`, "0"];
      content.animate({ translate }, { duration: FOLD_MS, easing: "ease-out" });
    });
  }
}

/**
 * Sets the cookie that crosshoc_site/pages/shell.py reads. The button then offers the way back.
 * @param {HTMLButtonElement} button
 */
function choose(button) {
  const [{ name, value }, { dataset }] = [button, document.documentElement];
  button.value = dataset[name] ?? "";
  dataset[name] = value;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs https.
  document.cookie = `${name}=${value}; path=/; max-age=${ONE_YEAR}; samesite=lax`;
}

customElements.define("display-choice", DisplayChoice);
