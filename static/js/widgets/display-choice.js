import { find, prefersReducedMotion } from "../dom.js";

/** As in crosshoc_site/shell.py, which reads these cookies. */
const CHOICES = new Map([
  ["theme", ["dark", "light"]],
  ["sidebar", ["open", "rail"]],
]);
const ONE_YEAR = 365 * 24 * 60 * 60;
const FOLD_MS = 200;

/** Flips the theme or the sidebar at once. Without script, the form inside does it by a reload. */
class DisplayChoice extends HTMLElement {
  connectedCallback() {
    this.addEventListener("submit", (event) => {
      event.preventDefault();
      const content = find(".page");
      const before = content.offsetLeft;
      toggle(find("button", this).getAttribute("value") ?? "");
      if (prefersReducedMotion()) return;
      const translate = [`${before - content.offsetLeft}px`, "0"];
      content.animate({ translate }, { duration: FOLD_MS, easing: "ease-out" });
    });
  }
}

/** @param {string} name */
function toggle(name) {
  const { dataset } = document.documentElement;
  dataset[name] = CHOICES.get(name)?.find((value) => value !== dataset[name]);
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs https.
  document.cookie = `${name}=${dataset[name]}; path=/; max-age=${ONE_YEAR}; samesite=lax`;
}

customElements.define("display-choice", DisplayChoice);
