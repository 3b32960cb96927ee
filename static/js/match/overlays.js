import { sound } from "../board/sound.js";
import { find, setText } from "../dom.js";
import { showRoom } from "./room.js";

/** @import { MatchState, Phase } from "./state.js" */

const RETRY_MS = 2000;
const CLOSED = "Its players left, or it stood idle for too long.";
const NEVER_BEGUN = "It was left before it began, so it counts for nothing.";
/** Any later, and the server could take leaving for resigning. */
const TIME_TO_LEAVE_MS = 250;

/** What covers the board when there is no playing: the room, the countdown, the results. */
export class Overlays {
  /** @type {Phase | null} */
  #phase = null;
  /** @type {string | null} */
  #rematchId = null;
  /** @type {MatchState | null} */
  #state = null;
  #cancellations;

  /** @param {Record<string, string>} cancellations The reasons, in words. */
  constructor(cancellations) {
    this.#cancellations = cancellations;
    const link = /** @type {HTMLInputElement} */ (find("#invite-link"));
    link.value = location.origin + location.pathname;
    link.addEventListener("focus", () => link.select());
    addEventListener("pagehide", () => this.#callOffCountdown());
  }

  /** A solo game would start with nobody there, and be a result of no points or the day's try. */
  #callOffCountdown() {
    const state = this.#state;
    if (!(state?.isSolo && state.me && state.phase === "countdown")) return;
    if (state.msToStart < TIME_TO_LEAVE_MS) return;
    const csrfmiddlewaretoken = find("[name=csrfmiddlewaretoken]").getAttribute("value") ?? "";
    const address = `/api/neo-crush/games/${state.game.id}/leave`;
    navigator.sendBeacon(address, new URLSearchParams({ csrfmiddlewaretoken }));
  }

  /** @param {MatchState} state */
  show(state) {
    const { phase } = state;
    this.#state = state;
    if (phase === "room") showRoom(state);
    if (phase === "countdown") showCountdown(state);
    find("#leave").hidden = !state.me || state.isOver || phase === "done";
    if (phase !== this.#phase) this.#enter(state);
    else if (phase === "results" && state.game.rematchId !== this.#rematchId) showResults(false);
    this.#rematchId = state.game.rematchId;
  }

  /** @param {MatchState} state */
  #enter({ phase, me, isSolo, game, players }) {
    const wasThere = this.#phase !== null;
    this.#phase = phase;
    // Alone or in a duel, the result is a moment away, and the last board is better to look at.
    const shown = phase === "done" && (isSolo || game.duel) ? "playing" : phase;
    for (const overlay of document.querySelectorAll("[data-phase]")) {
      overlay.toggleAttribute("hidden", overlay.getAttribute("data-phase") !== shown);
    }
    document.getElementById("pause")?.toggleAttribute("hidden", phase !== "playing");
    const [versus, reason] = [document.getElementById("versus"), game.cancelledFor ?? ""];
    if (versus) setText(versus, players.map(introduce).join(" against "));
    const neverBegan = isSolo && me && !me.endsAt && game.timeLimit;
    const otherwise = neverBegan ? NEVER_BEGUN : CLOSED;
    setText(find("#cancelled-for"), this.#cancellations[reason] ?? otherwise);
    if (phase === "cancelled" && neverBegan && wasThere && isReloaded()) countDownAfresh();
    if (phase === "paused") find("#resume").focus();
    if (phase === "done") setText(find("#done-title"), me?.ending ? "You are out" : "Time!");
    if (phase === "results") showResults(wasThere);
  }
}

function isReloaded() {
  const [arrival] = performance.getEntriesByType("navigation");
  return arrival instanceof PerformanceNavigationTiming && arrival.type === "reload";
}

/** A page cannot tell a reload from leaving, so the one before this has called the game off. */
async function countDownAfresh() {
  const form = /** @type {HTMLFormElement} */ (find("[data-phase=cancelled] form"));
  const request = { method: "POST", body: new FormData(form) };
  const response = await fetch(form.action, request).catch(() => null);
  if (response?.ok) location.replace(response.url);
}

/** @param {{name: string, rating: number | null}} player */
function introduce({ name, rating }) {
  return rating === null ? name : `${name} (${rating})`;
}

/** @param {MatchState} state */
function showCountdown({ msToStart }) {
  const seconds = Math.ceil(msToStart / 1000);
  const [counter, text] = [find("#countdown"), seconds > 0 ? String(seconds) : "Go!"];
  if (counter.textContent !== text) sound.tick();
  setText(counter, text);
}

/** @param {boolean} hasJustEnded */
async function showResults(hasJustEnded) {
  const results = find("#results");
  const response = await fetch(`${location.pathname}/result`).catch(() => null);
  if (!response?.ok) {
    setText(results, "The game is over. Its result is on its way…");
    setTimeout(() => showResults(hasJustEnded), RETRY_MS);
    return;
  }
  results.innerHTML = await response.text();
  if (!hasJustEnded) return;
  const title = find("#result-title");
  title.focus();
  (title.hasAttribute("data-won") ? sound.win : sound.end)();
}
