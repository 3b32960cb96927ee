import { create, find, setText } from "../dom.js";
import { showToast } from "../widgets/toast-stack.js";
import { number, ordinal } from "./format.js";
import { Standings } from "./standings.js";

/** @import { MatchState, Phase } from "./state.js" */

/** What covers the board when there is no playing: the room, the countdown, the results. */
export class Overlays {
  /** @type {Phase | null} */
  #phase = null;
  #finalStandings = new Standings(find("#result-standings"));

  /** @param {number} personalBest */
  constructor(personalBest) {
    this.personalBest = personalBest;
    const link = /** @type {HTMLInputElement} */ (find("#invite-link"));
    link.value = location.origin + location.pathname;
    link.addEventListener("focus", () => link.select());
    find("#copy-link").addEventListener("click", () => copy(link));
  }

  /**
   * For what the passing of time changes.
   * @param {MatchState} state
   */
  tick(state) {
    if (state.phase !== this.#phase) this.show(state);
    if (state.phase === "countdown") {
      const seconds = Math.ceil(state.msToStart / 1000);
      setText(find("#countdown"), seconds > 0 ? String(seconds) : "Go!");
    }
  }

  /** @param {MatchState} state */
  show(state) {
    const { phase, me } = state;
    for (const overlay of document.querySelectorAll("[data-phase]")) {
      overlay.toggleAttribute("hidden", overlay.getAttribute("data-phase") !== phase);
    }
    find("#pause").hidden = !(state.isSolo && phase === "playing");
    find("#leave").hidden = !me || state.isOver || phase === "done";
    if (phase === "room") showRoom(state);
    if (phase === "done") setText(find("#done-title"), me?.ending ? "You are out" : "Time!");
    if (phase === "results") this.#showResults(state);
    this.#phase = phase;
  }

  /** @param {MatchState} state */
  #showResults(state) {
    const { me, players, isSolo } = state;
    setText(find("#result-title"), verdict(state));
    setText(find("#result-score"), number((me ?? players[0]).score));
    setText(find("#result-note"), this.#remarks(state).join(" "));
    find("#result-standings").hidden = isSolo;
    this.#finalStandings.show(players, me);
    if (this.#phase && this.#phase !== "results") find("#result-title").focus();
  }

  /** @param {MatchState} state */
  #remarks({ me, game }) {
    if (!me) return [];
    const counts = !game.you?.held && me.ending !== "resigned";
    return [
      `${me.gemsMatched} gems, ${me.combosCreated} combos.`,
      me.perfectBonus && `A perfect game: ${number(me.perfectBonus)} extra points.`,
      counts && me.score > this.personalBest && "A new personal best!",
      game.you?.held &&
        "Over two moves a second: this stays off the leaderboard until staff pass it.",
    ].filter(Boolean);
  }
}

/** @param {MatchState} state */
function verdict({ me, players, isSolo }) {
  const winners = players.filter((player) => player.rank === 1);
  if (me?.ending === "resigned") return "You resigned";
  if (isSolo) return me ? "Time!" : `${players[0].name}'s practice`;
  if (me && me.rank > 1) return `You came ${ordinal(me.rank)}`;
  if (winners.length > 1) return "A tie for first";
  return me ? "You win!" : `${winners[0].name} wins`;
}

/** @param {MatchState} state */
function showRoom({ game, players, me }) {
  const host = players.find((player) => player.userId === game.hostId);
  const isHost = Boolean(me) && me === host;
  let advice = isHost
    ? "Start when you are ready."
    : `${host?.name ?? "The host"} starts the game.`;
  if (isHost && players.length < 2) advice = "Send this link to a friend.";
  setText(find("#room-title"), isHost ? "Your battle" : `${host?.name ?? "A player"}'s battle`);
  setText(find("#room-status"), `${players.length} of ${game.maxPlayers} seats taken. ${advice}`);
  const seats = Array.from({ length: game.maxPlayers }, (_, index) => {
    const player = players[index];
    if (!player) return create("span");
    return create("img", { src: player.avatarUrl, alt: player.name, title: player.name });
  });
  find("#seats").replaceChildren(...seats);
  find("#join").hidden = Boolean(me);
  find("#invite").hidden = !me;
  find("#start-battle").hidden = !isHost || players.length < 2;
}

/** @param {HTMLInputElement} link */
async function copy(link) {
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    showToast("The link is copied.");
  } catch {
    // Browsers offer no clipboard over plain http.
    showToast("The link is selected, ready to copy.");
  }
}
