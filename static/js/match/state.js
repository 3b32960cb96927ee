/** @import { Game, Player, Scores } from "../net/messages.js" */
/** @typedef {"room" | "countdown" | "playing" | "paused" | "watching" | "done" | "results" | "cancelled"} Phase */

/** How far the clock may seem off before it is set again. Less than this is only latency. */
const CLOCK_SLACK_MS = 400;

/** The latest word from the server about a game. Broadcasts may come late, so versions decide. */
export class MatchState {
  #offsetMs = -Infinity;

  /**
   * @param {Game} game
   * @param {number | null} userId
   */
  constructor(game, userId) {
    this.userId = userId;
    this.game = game;
    this.players = game.players;
    this.playersVersion = game.version;
    this.takeGame(game);
  }

  /** @param {Game} game */
  takeGame(game) {
    if (game.version < this.game.version) return;
    this.game = game;
    this.takeScores(game);
    const offset = Date.parse(game.serverTime) - Date.now();
    if (offset > this.#offsetMs || offset < this.#offsetMs - CLOCK_SLACK_MS)
      this.#offsetMs = offset;
  }

  /** @param {Pick<Scores, "players" | "version">} scores */
  takeScores({ players, version }) {
    if (version < this.playersVersion) return;
    this.players = players;
    this.playersVersion = version;
  }

  /** @returns {Player | undefined} */
  get me() {
    return this.players.find((player) => this.userId !== null && player.userId === this.userId);
  }

  get isSolo() {
    return this.game.gameType === "quick_play";
  }

  get isOver() {
    return this.game.status === "completed" || this.game.status === "cancelled";
  }

  /** @param {string} time */
  #msUntil(time) {
    const now = this.game.pausedAt ? Date.parse(this.game.pausedAt) : Date.now() + this.#offsetMs;
    return Date.parse(time) - now;
  }

  get msToStart() {
    return this.game.startsAt ? this.#msUntil(this.game.startsAt) : Infinity;
  }

  /** @param {Player[]} players */
  #msOfLast(players) {
    const running = players.filter((player) => !player.ending);
    const full = (this.game.timeLimit ?? Infinity) * 1000;
    return Math.max(0, ...running.map(({ endsAt }) => (endsAt ? this.#msUntil(endsAt) : full)));
  }

  /** The player's own time, or for a watcher that of the last clock. */
  get msLeft() {
    return this.isOver ? 0 : this.#msOfLast(this.me ? [this.me] : this.players);
  }

  /** True when the server should have announced a start or an end by now. */
  get isOverdue() {
    if (this.game.status === "waiting") return this.msToStart < -500;
    return this.game.status === "active" && this.#msOfLast(this.players) === 0;
  }

  /** @returns {Phase} */
  get phase() {
    const { status, startsAt } = this.game;
    if (status === "waiting") return startsAt ? "countdown" : "room";
    if (status === "completed") return "results";
    if (status === "cancelled") return "cancelled";
    if (!this.me) return "watching";
    if (status === "paused") return "paused";
    return this.msLeft > 0 ? "playing" : "done";
  }
}
