/** @import { Game, Player, Scores, SeatBoard } from "../net/messages.js" */
/** @typedef {"room" | "countdown" | "playing" | "paused" | "unseen" | "watching" | "overview" | "done" | "results" | "cancelled"} Phase */

/** How far the clock may seem off before it is set again. Less than this is only latency. */
const CLOCK_SLACK_MS = 400;
const TURN_MS = 20000;

/** The latest word from the server about a game. Broadcasts may come late, so versions decide. */
export class MatchState {
  #offsetMs = -Infinity;
  /** @type {Map<number, SeatBoard>} */
  boards = new Map();
  /**
   * A watcher's choice. Null shows all boards.
   * @type {number | null | undefined}
   */
  chosenSeat = undefined;

  /**
   * @param {Game} game
   * @param {number | null} userId
   */
  constructor(game, userId) {
    this.userId = userId;
    this.game = game;
    this.players = game.players;
    this.teams = game.teams;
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

  /** @param {Omit<Scores, "type" | "duel">} scores */
  takeScores({ players, teams, boards, version }) {
    if (version < this.playersVersion) return;
    [this.players, this.teams, this.playersVersion] = [players, teams, version];
    this.takeBoards(boards);
  }

  /** @param {SeatBoard[]} boards */
  takeBoards(boards) {
    for (const board of boards) {
      if (board.seq >= (this.boards.get(board.seatId)?.seq ?? 0))
        this.boards.set(board.seatId, board);
    }
  }

  /** Whose figures stand beside the board: the player's own, or those that a watcher follows. */
  get shown() {
    const seatId = this.game.turn?.seatId ?? this.chosenSeat;
    return this.me ?? this.players.find((player) => player.seatId === seatId) ?? this.players[0];
  }

  get isContest() {
    return this.game.rated || this.game.gameType === "tournament";
  }

  get mayMove() {
    const { turn } = this.game;
    return this.phase === "playing" && (!turn || turn.seatId === this.me?.seatId);
  }

  /** The clock that is shown: the turn's, or else the game's. */
  get clock() {
    const { turn, mode, timeLimit } = this.game;
    if (mode !== "turns")
      return timeLimit ? { msLeft: this.msLeft, msFull: timeLimit * 1000 } : null;
    const between = this.isOver ? 0 : TURN_MS;
    return { msLeft: turn ? Math.max(this.#msUntil(turn.endsAt), 0) : between, msFull: TURN_MS };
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
    if (this.game.turn) return this.#msUntil(this.game.turn.endsAt) < -1000;
    return this.game.status === "active" && this.#msOfLast(this.players) === 0;
  }

  /** @returns {Phase} */
  get phase() {
    const { status, startsAt } = this.game;
    if (status === "waiting") return startsAt ? "countdown" : "room";
    if (status === "completed") return "results";
    if (status === "cancelled") return "cancelled";
    if (status === "paused") return "paused";
    if (!this.me) return this.#watchersPhase;
    // Whoever has had their last turn still sees the others take theirs.
    return this.msLeft > 0 || this.game.turn ? "playing" : "done";
  }

  /** @returns {Phase} */
  get #watchersPhase() {
    if (!this.boards.size && !this.game.duel) return "unseen";
    return this.chosenSeat === null ? "overview" : "watching";
  }
}
