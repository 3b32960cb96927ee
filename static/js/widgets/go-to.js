/**
 * It goes once, so that going back is possible.
 * @param {string} path
 */
export function goOnce(path) {
  if (path === location.pathname || sessionStorage.getItem("went") === path) return;
  sessionStorage.setItem("went", path);
  location.assign(path);
}

/** With `now`, follows the link in it. */
class GoTo extends HTMLElement {
  connectedCallback() {
    const path = this.querySelector("a")?.pathname;
    if (path && this.hasAttribute("now")) goOnce(path);
  }
}

customElements.define("go-to", GoTo);
