import { colourOf } from "../board/gems.js";
import { sound } from "../board/sound.js";
import { find, setText } from "../dom.js";
import { announce } from "./commentary.js";
import { counted, number } from "./format.js";

/** @import { BoardView } from "../board/view.js" */
/** @import { Challenge, Fight, Progress } from "../net/messages.js" */
/** @import { Clock } from "./clock.js" */

const FEW_MOVES = 2;
const THREATS = { lock: "Locks gems", steal: "Steals time", shield: "Moves her shield" };

/** The goal's progress, the moves left and the tip, or a boss's health and next attack. */
export class GoalPanel {
  /** @type {Progress | null} */
  #shown = null;

  /**
   * @param {Challenge} challenge
   * @param {string[]} tips One for each move. The last one stays.
   * @param {BoardView} view
   * @param {Clock} clock
   */
  constructor(challenge, tips, view, clock) {
    this.challenge = challenge;
    this.tips = tips;
    this.view = view;
    this.clock = clock;
    this.#showTally(0);
  }

  /** In words, for a screen reader. */
  get standing() {
    const parts = ["#tally", "#moves-left", "#threat"].map((part) => document.querySelector(part));
    return parts.flatMap((part) => (part?.textContent ? `${part.textContent}.` : [])).join(" ");
  }

  /** @param {Progress} progress */
  show(progress) {
    const { tally, legalMoves, movesLeft, fight } = progress;
    this.#showTally(tally);
    setText(find("#tip"), this.tips[Math.min(legalMoves, this.tips.length - 1)] ?? "");
    if (movesLeft !== null) {
      const pill = find("#moves-left");
      setText(pill, `${counted(movesLeft, "move")} left`);
      pill.classList.toggle("warning", movesLeft <= FEW_MOVES && legalMoves > 0);
      pill.hidden = false;
    }
    if (fight) this.#showFight(fight, tally);
    this.#shown = progress;
  }

  /** @param {number} tally */
  #showTally(tally) {
    const { goal, boss } = this.challenge;
    const amount = boss ? Math.max(goal.target - tally, 0) : tally;
    setText(find("#tally"), `${number(amount)} of ${number(goal.target)}${boss ? " health" : ""}`);
    find("#goal-bar").style.setProperty(
      "--filled",
      `${Math.min((100 * amount) / goal.target, 100)}%`,
    );
    find("#goal").classList.toggle("met", tally >= goal.target);
  }

  /**
   * @param {Fight} fight
   * @param {number} tally
   */
  #showFight(fight, tally) {
    const [{ boss }, before] = [this.challenge, this.#shown];
    if (!boss) return;
    const threat = `${THREATS[boss.mechanic]} in ${counted(fight.movesToAttack, "move")}`;
    setText(find("#threat"), `Phase ${fight.phase} of ${boss.phases} · ${threat}`);
    if (!before?.fight) return;
    if (fight.attacks > before.fight.attacks) this.#showAttack(fight, before.fight);
    else if (tally > before.tally) this.#jolt({ rotate: ["0deg", "-5deg", "4deg", "0deg"] });
  }

  /**
   * @param {Fight} fight
   * @param {Fight} before
   */
  #showAttack(fight, before) {
    const stolen = fight.stolenSeconds - before.stolenSeconds;
    const deed = stolen ? `−${stolen} seconds` : fight.shielded.length ? "New shield!" : "Locked!";
    this.view.effects.proclaim(fight.phase > before.phase ? `Phase ${fight.phase}!` : deed);
    this.view.effects.shake(8);
    for (const at of fight.locked) this.view.effects.burst("shock", { at, gem: "*" }, 1.6);
    if (stolen) this.clock.showChange(-stolen);
    this.#jolt({ scale: [1, 1.15, 1] });
    sound.attack();
    announce(`The boss attacks. ${deed} ${fight.shielded.map(colourOf).join(", ")}`);
  }

  /** @param {PropertyIndexedKeyframes} keyframes */
  #jolt(keyframes) {
    const portrait = document.getElementById("portrait");
    if (portrait) this.view.motion.animate(portrait, keyframes, { duration: 350 }, {});
  }
}
