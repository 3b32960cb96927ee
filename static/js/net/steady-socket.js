const CHECK_EVERY_MS = 500;
const LONGEST_RETRY_MS = 3000;

/**
 * @typedef {object} Keeper
 * @property {(message: any) => void} onMessage
 * @property {(isUp: boolean) => void} onConnection
 * @property {(silenceMs: number) => void} onCheck Called twice a second while it is connected.
 */

/** A socket that reconnects by itself, also when its line has only gone silent. */
export class SteadySocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #heardAt = 0;
  #failures = 0;
  #retryAt = 0;
  #watchdog = 0;
  #url;
  #deadAfterMs;
  #keeper;

  /**
   * @param {string} path
   * @param {number} deadAfterMs
   * @param {Keeper} keeper
   */
  constructor(path, deadAfterMs, keeper) {
    this.#url = location.origin.replace(/^http/, "ws") + path;
    this.#deadAfterMs = deadAfterMs;
    this.#keeper = keeper;
  }

  open() {
    if (this.#watchdog) return;
    this.#watchdog = setInterval(() => this.#check(), CHECK_EVERY_MS);
    this.#connect();
  }

  close() {
    clearInterval(this.#watchdog);
    this.#watchdog = 0;
    this.#abandon();
  }

  /**
   * What cannot be sent now is dropped.
   * @param {object} message
   */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #connect() {
    this.#heardAt = Date.now();
    this.#socket = new WebSocket(this.#url);
    this.#socket.onopen = () => {
      this.#failures = 0;
      this.#keeper.onConnection(true);
    };
    this.#socket.onmessage = (event) => {
      this.#heardAt = Date.now();
      this.#keeper.onMessage(JSON.parse(event.data));
    };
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
    this.#keeper.onConnection(false);
    // At random, so that a restarted server is not met by everyone at once.
    const wait = Math.min(250 * 2 ** this.#failures++, LONGEST_RETRY_MS) * Math.random();
    this.#retryAt = Date.now() + wait;
  }

  #check() {
    const silence = Date.now() - this.#heardAt;
    if (!this.#socket) {
      if (Date.now() >= this.#retryAt) this.#connect();
    } else if (silence > this.#deadAfterMs) {
      this.#lose();
    } else {
      this.#keeper.onCheck(silence);
    }
  }
}
