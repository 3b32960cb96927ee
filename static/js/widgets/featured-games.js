import { find, markCurrent } from "../dom.js";

/** The banner shows the pick that is pointed at, and moves on when a pick's progress bar ends. */
class FeaturedGames extends HTMLElement {
  connectedCallback() {
    const picks = [...this.querySelectorAll(".pick")];
    picks.forEach((pick, index) => {
      pick.addEventListener("pointerenter", () => this.#show(picks, index));
      pick.addEventListener("focus", () => this.#show(picks, index));
      pick.addEventListener("animationend", () => this.#show(picks, (index + 1) % picks.length));
    });
  }

  /**
   * @param {Element[]} picks
   * @param {number} current
   */
  #show(picks, current) {
    markCurrent(picks, current);
    this.querySelectorAll(".hero").forEach((hero, index) => {
      hero.toggleAttribute("hidden", index !== current);
    });
    const art = find("img", picks[current]).getAttribute("src") ?? "";
    find(".glow", this).setAttribute("src", art);
  }
}

customElements.define("featured-games", FeaturedGames);
