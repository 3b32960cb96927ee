import { sound } from "../board/sound.js";
import { find } from "../dom.js";
import { showToast } from "../widgets/toast-stack.js";

const UNMUTED_VOLUME = 60;

/** The settings dialog. A change applies at once, and is saved in the background. */
export class Settings {
  #form = /** @type {HTMLFormElement} */ (find("#settings"));
  #volume = /** @type {HTMLInputElement} */ (find("[name=volume]", this.#form));
  #lastVolume = Number(this.#volume.value) || UNMUTED_VOLUME;
  #saving = Promise.resolve();

  /** @param {(isWanted: boolean, isAllowed: boolean) => void} onHints */
  constructor(onHints) {
    this.#form.addEventListener("change", ({ target }) => {
      if (!(target instanceof HTMLInputElement)) return;
      this.#save(target.name);
      if (target === this.#volume) sound.step(0, { fired: [], forged: [] });
      if (target.name === "hints") onHints(target.checked, Boolean(this.#form.dataset.allowsHints));
    });
    find("#mute").addEventListener("click", () => this.toggleMute());
    this.#apply();
  }

  toggleMute() {
    const volume = Number(this.#volume.value);
    this.#lastVolume = volume || this.#lastVolume;
    this.#volume.value = String(volume ? 0 : this.#lastVolume);
    this.#save("volume");
  }

  #apply() {
    const chosen = new FormData(this.#form);
    Object.assign(document.body.dataset, {
      volume: chosen.get("volume"),
      effects: chosen.get("effects"),
      gems: chosen.get("gem_theme"),
      calm: chosen.get("reduced_motion") ?? "off",
      contrast: chosen.get("high_contrast") ?? "off",
    });
    find("#mute").ariaPressed = String(this.#volume.value === "0");
    return chosen;
  }

  /**
   * One at a time, so that the last choice is the one that is kept.
   * @param {string} name Only this is saved, since another tab may have changed the others.
   */
  #save(name) {
    const body = this.#apply();
    body.set("only", name);
    const request = { method: "POST", body, headers: { "HX-Request": "true" } };
    this.#saving = this.#saving.then(async () => {
      const response = await fetch(this.#form.action, request).catch(() => null);
      if (!response?.ok) showToast("That setting could not be saved, but holds for this game.");
    });
  }
}
