import { showToast } from "../widgets/toast-stack.js";

/** @import { Position } from "../board/cells.js" */
/** @import { BoardView } from "../board/view.js" */
/** @import { GameSocket } from "../net/game-socket.js" */
/** @import { Move, You } from "../net/messages.js" */
/** @import { Hud } from "./hud.js" */

/** Takes a player's swaps to the server, one at a time, and plays its answers on the board. */
export class Mover {
  /** The last swap that the board shows. */
  seq = 0;
  isBusy = false;
  /** @type {{from: Position, to: Position, gems: unknown[]} | null} */
  #queued = null;
  /** @type {You | null} */
  #deferred = null;

  /**
   * @param {BoardView} view
   * @param {GameSocket} socket
   * @param {Hud} hud
   */
  constructor(view, socket, hud) {
    this.view = view;
    this.socket = socket;
    this.hud = hud;
  }

  /**
   * Shows the server's board, once the move that is playing has ended.
   * @param {You | null} you
   */
  adopt(you) {
    this.#deferred = this.isBusy ? you : null;
    if (!you || this.isBusy || you.seq < this.seq) return;
    this.seq = you.seq;
    this.view.show(you.board);
    this.hud.showScore(you.score);
    this.hud.showDoubled(you.doubledMoves);
  }

  /**
   * A swap made during a cascade waits for it, and hurries it along.
   * @param {Position} from
   * @param {Position} to
   */
  async swap(from, to) {
    if (this.isBusy) {
      this.#queued = { from, to, gems: [from, to].map((at) => this.view.gemAt(at)) };
      this.view.motion.isHurried = true;
      return;
    }
    this.isBusy = true;
    this.view.grid.ariaBusy = "true";
    await this.#play(from, to);
    this.isBusy = this.view.motion.isHurried = false;
    this.view.grid.ariaBusy = "false";
    this.adopt(this.#deferred);
    this.#playQueued();
  }

  /** It is dropped if either gem has moved since, because it would then be a miss. */
  #playQueued() {
    const queued = this.#queued;
    this.#queued = null;
    if (!queued || this.view.grid.inert) return;
    const { from, to, gems } = queued;
    const isSame = [from, to].every(
      (at, index) => gems[index] && this.view.gemAt(at) === gems[index],
    );
    if (isSame) this.swap(from, to);
  }

  /**
   * The swap starts to move at once, which hides the round trip behind it.
   * @param {Position} from
   * @param {Position} to
   */
  async #play(from, to) {
    const sent = this.socket.swap(this.seq + 1, from, to);
    const [answer] = await Promise.all([sent, this.view.swap(from, to)]);
    if (answer.type === "move") this.seq = answer.seq;
    if (answer.type === "move" && answer.legal) return this.#cascade(answer);
    if (answer.type === "move") this.hud.announce("No match.");
    else if (answer.code === "too_fast") showToast("Four swaps a second is the limit.");
    else this.socket.sync();
    await this.view.swap(to, from);
  }

  /** @param {Move} move */
  async #cascade(move) {
    const points = move.steps.reduce((sum, step) => sum + step.points, move.bonus);
    let score = move.score - points;
    for (const [index, step] of move.steps.entries()) {
      score += step.points + (index === move.steps.length - 1 ? move.bonus : 0);
      this.hud.showScore(score);
      this.hud.showCombo(index + 1);
      await this.view.play(step);
    }
    if (move.reshuffled) await this.view.reshuffle(move.board);
    this.view.show(move.board);
    this.hud.showDoubled(move.doubledMoves);
    this.hud.announce(
      `${points} points, ${move.score} in all.${move.reshuffled ? " Reshuffled." : ""}`,
    );
  }
}
