import { SteadySocket } from "./steady-socket.js";

/** @import { Position } from "../board/cells.js" */
/** @import { Message, Move, Refusal } from "./messages.js" */

const SYNC_AFTER_SILENCE_MS = 4000;
const DEAD_AFTER_SILENCE_MS = 9000;
const RESEND_AFTER_MS = 2000;

/** Sends a swap until it is answered. That is safe, because the server applies each `seq` once. */
export class GameSocket {
  /** @type {{swap: {seq: number}, sentAt: number, settle: (answer: Move | Refusal) => void} | null} */
  #pending = null;
  #syncedAt = 0;
  /** @type {number | null} */
  #watchedSeat = null;
  #socket;
  #listener;

  /**
   * @param {string} gameId
   * @param {{onMessage: (message: Message) => void, onConnection: (isUp: boolean) => void}} listener
   */
  constructor(gameId, listener) {
    this.#listener = listener;
    this.#socket = new SteadySocket(`/ws/neo-crush/games/${gameId}`, DEAD_AFTER_SILENCE_MS, {
      onMessage: (message) => this.#receive(message),
      onConnection: (isUp) => this.#onConnection(isUp),
      onCheck: (silence) => this.#check(silence),
    });
  }

  open() {
    this.#socket.open();
  }

  /**
   * @param {number} seq
   * @param {Position} from
   * @param {Position} to
   * @returns {Promise<Move | Refusal>}
   */
  swap(seq, from, to) {
    const swap = { type: "swap", seq, from, to };
    return new Promise((settle) => {
      this.#pending = { swap, sentAt: 0, settle };
      this.#sendPending();
    });
  }

  /** Asks for the whole state, once a second at most. */
  sync() {
    if (Date.now() - this.#syncedAt < 1000) return;
    this.#syncedAt = Date.now();
    this.#socket.send({ type: "sync" });
  }

  /**
   * Asks for one seat's swaps as they are made.
   * @param {number} seatId
   */
  watch(seatId) {
    this.#watchedSeat = seatId;
    this.#socket.send({ type: "watch", seatId });
  }

  /** @param {object} message */
  send(message) {
    this.#socket.send(message);
  }

  close() {
    this.#socket.close();
    this.#settle({ type: "error", code: "not_playing", message: "The game is over." });
  }

  /** @param {boolean} isUp */
  #onConnection(isUp) {
    this.#listener.onConnection(isUp);
    if (isUp && this.#watchedSeat) this.watch(this.#watchedSeat);
    if (isUp) this.#sendPending();
  }

  /** @param {number} silence */
  #check(silence) {
    if (this.#pending && Date.now() - this.#pending.sentAt > RESEND_AFTER_MS) this.#sendPending();
    else if (silence > SYNC_AFTER_SILENCE_MS) this.sync();
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "move") {
      if (message.seq === this.#pending?.swap.seq) this.#settle(message);
    } else if (message.type === "error") {
      if (message.code !== "unavailable") this.#settle(message);
    } else {
      this.#listener.onMessage(message);
    }
  }

  /** @param {Move | Refusal} answer */
  #settle(answer) {
    this.#pending?.settle(answer);
    this.#pending = null;
  }

  #sendPending() {
    if (!this.#pending) return;
    this.#pending.sentAt = Date.now();
    this.#socket.send(this.#pending.swap);
  }
}
