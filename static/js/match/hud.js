import { find, prefersReducedMotion, setText } from "../dom.js";
import { counted, number, ordinal } from "./format.js";

/** @import { MatchState } from "./state.js" */

const COUNT_UP_MS = 700;
const COMBO_FADES_MS = 3000;
const MAX_STREAK = 10;
const COMBO_WORDS = [
  "Make a chain",
  "Match!",
  "Double!",
  "Sweet chain!",
  "Blazing chain!",
  "Unstoppable!",
];

/** The figures around the board: score, combo and streak. */
export class Hud {
  #shownScore = 0;
  #counting = 0;
  #comboTimer = 0;

  /** @param {number} personalBest */
  constructor(personalBest) {
    this.personalBest = personalBest;
    if (personalBest) setText(find("#best"), number(personalBest));
  }

  /** @param {number} score */
  showScore(score) {
    cancelAnimationFrame(this.#counting);
    const [from, began] = [this.#shownScore, performance.now()];
    const isInstant = prefersReducedMotion() || document.hidden;
    const count = () => {
      const done = isInstant ? 1 : Math.min((performance.now() - began) / COUNT_UP_MS, 1);
      this.#shownScore = score - (score - from) * (1 - done) ** 3;
      setText(find("#score"), number(this.#shownScore));
      if (done < 1) this.#counting = requestAnimationFrame(count);
    };
    count();
    const share = this.personalBest ? Math.min(score / this.personalBest, 1) : 0;
    find("#best-bar").style.setProperty("--filled", `${100 * share}%`);
    find("#best").classList.toggle("beaten", score > this.personalBest && share === 1);
  }

  /** @param {number} steps */
  showCombo(steps) {
    setText(find("#combo"), `×${Math.max(steps, 1)}`);
    setText(find("#combo-word"), COMBO_WORDS[Math.min(steps, COMBO_WORDS.length - 1)]);
    document.querySelectorAll(".combo-ring .part").forEach((part, index) => {
      part.classList.toggle("lit", index < steps);
    });
    clearTimeout(this.#comboTimer);
    if (steps) this.#comboTimer = setTimeout(() => this.showCombo(0), COMBO_FADES_MS);
  }

  /** @param {number} moves */
  showDoubled(moves) {
    const pill = find("#doubled");
    pill.hidden = !moves;
    setText(pill, `×2 for ${counted(moves, "move")}`);
  }

  /** @param {number} streak */
  showStreak(streak) {
    const share = streak / MAX_STREAK;
    setText(find("#streak"), `+${Math.round(50 * share)}%`);
    find("#streak-bar").style.setProperty("--filled", `${100 * share}%`);
  }

  /** @param {MatchState} state */
  showPlayers({ me, shown, players, isSolo, game }) {
    setText(find("#gems"), number(shown.gemsMatched));
    setText(find("#combos"), number(shown.combosCreated));
    setText(find("#specials"), number(shown.powerUpsUsed));
    setText(find("#score-label"), me ? "Your score" : shown.name);
    const isRanked = !isSolo && !shown.team && !["waiting", "cancelled"].includes(game.status);
    setText(find("#own-rank"), isRanked ? `${ordinal(shown.rank)} of ${players.length}` : "");
    find("#best").parentElement?.toggleAttribute("hidden", !me);
    if (!isSolo) setText(find("#player-count"), counted(players.length, "player"));
    if (!me) this.showScore(shown.score);
  }
}
