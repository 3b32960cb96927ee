/** With `now`, follows the link in it. It does so once, so that going back is possible. */
class GoTo extends HTMLElement {
  connectedCallback() {
    const address = this.querySelector("a")?.href;
    if (!address || !this.hasAttribute("now") || sessionStorage.getItem("went") === address) return;
    sessionStorage.setItem("went", address);
    location.assign(address);
  }
}

customElements.define("go-to", GoTo);
