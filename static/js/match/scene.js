import { nameOf } from "../board/gems.js";
import { BoardView } from "../board/view.js";
import { find } from "../dom.js";
import { LiveDuel } from "../duel/live.js";
import { Clock } from "./clock.js";
import { announce } from "./commentary.js";
import { counted, number } from "./format.js";
import { GoalPanel } from "./goal.js";
import { Hints } from "./hints.js";
import { Hud } from "./hud.js";

/** @import { Game, Move, You } from "../net/messages.js" */
/**
 * @typedef {object} Start
 * @property {Game} game
 * @property {number | null} userId
 * @property {number} personalBest
 * @property {string[]} tips
 * @property {boolean} isGuided
 * @property {boolean} isTutorial
 * @property {boolean} isDrill
 * @property {import("./ghost.js").Run | null} ghost
 * @property {Record<string, string>} cancellations
 */

const IDLE_MS = { tutorial: 0, lesson: 3000, game: 5000 };

/** The board and all that follows it from move to move. */
export class Scene {
  view = new BoardView(find("#board"));
  clock = new Clock();

  /** @param {Start} start */
  constructor({ game, personalBest, tips, isGuided, isTutorial, isDrill }) {
    this.hud = new Hud(personalBest);
    this.duel = game.mode === "duel" ? new LiveDuel(this.view) : null;
    this.goal = game.challenge && new GoalPanel(game.challenge, tips, this.view, this.clock);
    const waiting = isGuided ? IDLE_MS.lesson : IDLE_MS.game;
    this.hints = new Hints(this.view, isTutorial ? IDLE_MS.tutorial : waiting);
    if (isDrill) this.view.reshuffleCry = "Next board";
  }

  onSwap() {
    this.hints.withdraw();
    if (this.duel) this.duel.own.isBusy = true;
  }

  /**
   * @param {number} score
   * @param {number} steps
   */
  onStep(score, steps) {
    this.hud.showScore(score);
    this.hud.showCombo(steps);
  }

  /** @param {Move} move */
  onMove(move) {
    this.hud.showStreak(move.streak);
    if (move.progress) this.goal?.show(move.progress);
    this.duel?.show(move.duel);
    const told = move.strike
      ? tellStrike(move.strike)
      : `${tell(move)} ${this.goal?.standing ?? ""}`;
    announce(move.legal ? told : "No match.");
  }

  /** @param {You} you */
  onRest(you) {
    this.hud.showScore(you.score);
    this.hud.showDoubled(you.doubledMoves);
    if (you.progress) this.goal?.show(you.progress);
    this.hints.offer(you);
    this.duel?.own.rest(you.seq, you.obstacles ?? []);
  }
}

/** @param {Move} move */
function tell({ steps, bonus, score, synergy, reshuffled }) {
  const forged = steps.flatMap((step) => step.forged.map(({ gem }) => `Forged ${nameOf(gem)}.`));
  const points = steps.reduce((sum, step) => sum + step.points, bonus);
  return [
    synergy && `Synergy: ${synergy.replace("+", " and ")}.`,
    steps.length > 1 && `A chain of ${steps.length}.`,
    ...forged,
    `${counted(points, "point")}, ${number(score)} in all.`,
    reshuffled && "The board is new.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * A duel is too quick for points. Its attacks are announced as they happen.
 * @param {NonNullable<Move["strike"]>} strike
 */
function tellStrike({ shattered, rushed }) {
  const broken = shattered.flat().length;
  return `${rushed ? "Rushed match" : "Match"}${broken ? `, ${broken} ice broken` : ""}.`;
}
