import { sound } from "../board/sound.js";
import { showToast } from "../widgets/toast-stack.js";
import { QueuedSwap } from "./queued-swap.js";

/** @import { Position } from "../board/cells.js" */
/** @import { BoardView } from "../board/view.js" */
/** @import { GameSocket } from "../net/game-socket.js" */
/** @import { Move, Play, Refusal, You } from "../net/messages.js" */
/**
 * @typedef {object} Audience What follows the board.
 * @property {() => void} onSwap
 * @property {(score: number, steps: number) => void} onStep
 * @property {(move: Move) => void} onMove
 * @property {(you: You) => void} onRest
 */

const HURRIED_SPEED = 3;
const PLAYS_KEPT = 4;

/** Takes a player's swaps to the server, one at a time, and plays its answers on the board. */
export class Mover {
  isBusy = false;
  isWitnessing = false;
  /** @type {Play[]} */
  #plays = [];
  /**
   * How the player stands on the board that is shown.
   * @type {You | null}
   */
  you = null;
  /** @type {QueuedSwap | null} */
  #queued = null;
  /** @type {You | null} */
  #deferred = null;
  #isAnswered = false;

  /**
   * @param {BoardView} view
   * @param {GameSocket} socket
   * @param {Audience} audience
   */
  constructor(view, socket, audience) {
    this.view = view;
    this.socket = socket;
    this.audience = audience;
  }

  get seq() {
    return this.you?.seq ?? 0;
  }

  /**
   * Shows the server's board, once the move that is playing has ended.
   * @param {You | null} you
   */
  adopt(you) {
    if (this.isBusy) this.#deferred = you;
    else if (you && you.seq >= this.seq) this.#rest(you);
  }

  /** @param {You} you */
  #rest(you) {
    this.you = you;
    this.view.show(you.board, you.progress?.fight);
    this.audience.onRest(you);
  }

  /**
   * A swap made during a cascade waits for it, and hurries it along.
   * @param {Position} from
   * @param {Position} to
   */
  async swap(from, to) {
    if (this.isWitnessing) return;
    if (this.isBusy) return this.#queue(new QueuedSwap(this.view, from, to));
    this.#setBusy(true);
    const move = await this.#play(from, to);
    const [queued, deferred] = [this.#queued, this.#deferred];
    this.#deferred = null;
    this.#queue(null);
    this.#setBusy(false);
    if (move) this.audience.onMove(move);
    const you = move ?? this.you;
    if (you) this.#rest(you);
    if (this.#plays.length) this.#showPlays();
    this.adopt(deferred);
    const isWanted = queued?.stillStands && !this.view.grid.inert && !this.isBusy;
    if (isWanted) this.swap(queued.from, queued.to);
  }

  /**
   * Plays somebody else's swap, after whatever is playing.
   * @param {Play} play
   */
  witness(play) {
    this.#plays = [...this.#plays, play].slice(-PLAYS_KEPT);
    if (!this.isBusy) this.#showPlays();
  }

  async #showPlays() {
    this.#setBusy(true);
    this.isWitnessing = true;
    for (let play = this.#plays.shift(); play; play = this.#plays.shift()) {
      const { before, from, to, board } = play;
      this.view.motion.speed = this.#plays.length ? HURRIED_SPEED : 1;
      this.view.show(before);
      await this.view.swap(from, to);
      await this.view.resolve(from, to, play);
      this.view.show(board);
    }
    const deferred = this.#deferred;
    [this.#deferred, this.isWitnessing] = [null, false];
    this.#setBusy(false);
    this.adopt(deferred);
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    this.isBusy = isBusy;
    this.#isAnswered = false;
    this.view.grid.ariaBusy = String(isBusy);
  }

  /** @param {QueuedSwap | null} queued */
  #queue(queued) {
    this.#queued = queued;
    this.view.mark("queued", queued ? [queued.from, queued.to] : []);
    this.#pace();
  }

  /** The slide before the answer is never hurried, because it is what hides the round trip. */
  #pace() {
    this.view.motion.speed = this.#queued && this.#isAnswered ? HURRIED_SPEED : 1;
  }

  /**
   * @param {Position} from
   * @param {Position} to
   */
  async #play(from, to) {
    const sent = this.socket.swap(this.seq + 1, from, to);
    const sliding = this.view.swap(from, to);
    sound.swap();
    this.audience.onSwap();
    const answer = await sent;
    this.#isAnswered = true;
    this.#pace();
    await sliding;
    if (answer.type === "error") this.#explain(answer);
    const move = answer.type === "move" ? answer : null;
    let score = move?.steps.reduce((left, step) => left - step.points, move.score) ?? 0;
    await this.view.resolve(from, to, move, (step, index) => {
      score += step.points;
      this.audience.onStep(score, index + 1);
    });
    return move;
  }

  /** @param {Refusal} refusal */
  #explain({ code, message }) {
    if (code === "too_fast") showToast("Four swaps a second is the limit.");
    else if (code === "bad_swap" || code === "not_your_turn") showToast(message);
    else this.socket.sync();
  }
}
