/** @import { Position } from "../board/cells.js" */
/** @import { Message, Move, Refusal } from "./messages.js" */

const CHECK_EVERY_MS = 500;
const SYNC_AFTER_SILENCE_MS = 4000;
const DEAD_AFTER_SILENCE_MS = 9000;
const RESEND_AFTER_MS = 2000;
const LONGEST_RETRY_MS = 3000;

/**
 * A game's socket that reconnects by itself, and sends a swap until it is answered.
 * Resending is safe, because the server applies each `seq` once.
 */
export class GameSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{seq: number, text: string, sentAt: number, settle: (answer: Move | Refusal) => void} | null} */
  #pending = null;
  #heardAt = 0;
  #syncedAt = 0;
  #failures = 0;
  #retryAt = 0;
  #watchdog = 0;
  #url;
  #listener;

  /**
   * @param {string} gameId
   * @param {{onMessage: (message: Message) => void, onConnection: (isUp: boolean) => void}} listener
   */
  constructor(gameId, listener) {
    this.#url = `${location.origin.replace(/^http/, "ws")}/ws/neo-crush/games/${gameId}`;
    this.#listener = listener;
  }

  open() {
    this.#watchdog = setInterval(() => this.#check(), CHECK_EVERY_MS);
    this.#connect();
  }

  /**
   * @param {number} seq
   * @param {Position} from
   * @param {Position} to
   * @returns {Promise<Move | Refusal>}
   */
  swap(seq, from, to) {
    return new Promise((settle) => {
      const text = JSON.stringify({ type: "swap", seq, from, to });
      this.#pending = { seq, text, sentAt: 0, settle };
      this.#sendPending();
    });
  }

  /** Asks for the whole state, once a second at most. */
  sync() {
    if (Date.now() - this.#syncedAt < 1000) return;
    this.#syncedAt = Date.now();
    this.#send(JSON.stringify({ type: "sync" }));
  }

  close() {
    clearInterval(this.#watchdog);
    this.#abandon();
    this.#settle({ type: "error", code: "not_playing", message: "The game is over." });
  }

  #connect() {
    this.#heardAt = Date.now();
    this.#socket = new WebSocket(this.#url);
    this.#socket.onopen = () => {
      this.#failures = 0;
      this.#listener.onConnection(true);
      this.#sendPending();
    };
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#lose();
  }

  #abandon() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #lose() {
    this.#abandon();
    this.#listener.onConnection(false);
    // At random, so that a restarted server is not met by everyone at once.
    const wait = Math.min(250 * 2 ** this.#failures++, LONGEST_RETRY_MS) * Math.random();
    this.#retryAt = Date.now() + wait;
  }

  #check() {
    const silence = Date.now() - this.#heardAt;
    if (!this.#socket) {
      if (Date.now() >= this.#retryAt) this.#connect();
    } else if (silence > DEAD_AFTER_SILENCE_MS) {
      this.#lose();
    } else if (this.#pending && Date.now() - this.#pending.sentAt > RESEND_AFTER_MS) {
      this.#sendPending();
    } else if (silence > SYNC_AFTER_SILENCE_MS) {
      this.sync();
    }
  }

  /** @param {Message} message */
  #receive(message) {
    this.#heardAt = Date.now();
    if (message.type === "move") {
      if (message.seq === this.#pending?.seq) this.#settle(message);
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
    this.#send(this.#pending.text);
  }

  /** @param {string} text */
  #send(text) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }
}
