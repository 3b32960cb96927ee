import { find } from "../dom.js";
import { follow } from "../net/live.js";
import { showToast } from "../widgets/toast-stack.js";
import { Peer } from "./peer.js";

/**
 * @typedef {object} Signal
 * @property {"voice"} type
 * @property {"ready" | "refused" | "join" | "leave" | "offer" | "answer"} signal
 * @property {string} peer
 * @property {number} userId
 * @property {string} name
 * @property {string} sdp
 * @property {string} message
 * @property {RTCIceServer[]} iceServers
 */

const LISTEN_EVERY_MS = 250;
const NO_MICROPHONE = "Voice needs a microphone, your leave to use it, and a secure (https) page.";

/** A game's voice chat. Whoever is in the call makes an offer to whoever joins. */
export class Call {
  /** @type {MediaStream | null} */
  #microphone = null;
  /** @type {Map<string, Peer>} */
  #peers = new Map();
  /** @type {Set<number>} */
  #blocked = new Set();
  #ownId = "";
  #channel = "game";
  #listening = 0;
  #send;

  /** @param {(message: object) => void} send */
  constructor(send) {
    this.#send = (/** @type {object} */ fields) => send({ type: "voice", ...fields });
    for (const button of document.querySelectorAll("[data-channel]")) {
      button.addEventListener("click", () =>
        this.#turnOn(button.getAttribute("data-channel") ?? ""),
      );
    }
    find("#voice-off").addEventListener("click", () => this.turnOff());
    find("#voice-mute").addEventListener("click", () => this.#toggleMute());
    follow(`user.${document.body.dataset.member}`, ({ type, userId }) => {
      if (type === "blocked") this.#block(userId);
    });
  }

  /** @param {string} channel */
  async #turnOn(channel) {
    find("#voice-consent").hidePopover();
    const microphone = await navigator.mediaDevices
      ?.getUserMedia({ audio: true })
      .catch(() => null);
    if (!microphone) return showToast(NO_MICROPHONE);
    this.turnOff();
    [this.#microphone, this.#channel] = [microphone, channel];
    this.#listening = setInterval(() => this.#markSpeakers(), LISTEN_EVERY_MS);
    this.#showButtons();
    this.rejoin();
  }

  /** A new socket has no place in the call until it asks for one. */
  rejoin() {
    if (this.#microphone) this.#send({ signal: "join", channel: this.#channel });
  }

  turnOff() {
    if (!this.#microphone) return;
    for (const track of this.#microphone.getTracks()) track.stop();
    this.#microphone = null;
    clearInterval(this.#listening);
    this.#dropAll();
    this.#send({ signal: "leave" });
    this.#showButtons();
  }

  #toggleMute() {
    for (const track of this.#microphone?.getTracks() ?? []) track.enabled = !track.enabled;
    this.#showButtons();
  }

  #showButtons() {
    const track = this.#microphone?.getTracks()[0];
    find("#voice-on").hidden = Boolean(track);
    find("#voice-off").hidden = find("#voice-mute").hidden = !track;
    find("#voice-mute").ariaPressed = String(!track?.enabled);
  }

  /** @param {Signal} signal */
  receive(signal) {
    const handlers = {
      ready: () => this.#begin(signal),
      refused: () => this.#giveUp(signal.message),
      join: () => this.#describeTo(signal, "offer"),
      offer: () => this.#takeOffer(signal),
      answer: () => this.#peers.get(signal.peer)?.takeAnswer(signal.sdp),
      leave: () => this.#drop(signal.peer),
    };
    if (!this.#microphone || this.#blocked.has(signal.userId)) return;
    // A peer that sends nonsense, or goes in mid-offer, only costs its own connection.
    Promise.resolve(handlers[signal.signal]()).catch(() => this.#drop(signal.peer));
  }

  /** @param {Signal} ready */
  #begin({ peer }) {
    this.#dropAll();
    this.#ownId = peer;
  }

  /** @param {string} reason */
  #giveUp(reason) {
    showToast(reason);
    this.turnOff();
  }

  /**
   * Of two offers that cross, the one from the greater id stands.
   * @param {Signal} offer
   */
  async #takeOffer(offer) {
    const isOutranked = this.#peers.get(offer.peer)?.isOffering && this.#ownId > offer.peer;
    if (!isOutranked) await this.#describeTo(offer, "answer");
  }

  /**
   * @param {Signal} from
   * @param {"offer" | "answer"} signal
   */
  async #describeTo(from, signal) {
    // One connection a player, though they come back on another socket or tab.
    this.#dropPlayer(from.userId);
    if (!this.#microphone) return;
    const peer = new Peer(from, this.#microphone);
    this.#peers.set(from.peer, peer);
    find("#voices").append(peer.label);
    const sdp = await (signal === "offer" ? peer.offer() : peer.answer(from.sdp)).catch(() => "");
    if (this.#peers.get(from.peer) !== peer) return;
    if (sdp) this.#send({ signal, to: from.peer, sdp });
    else this.#drop(from.peer);
  }

  /** @param {number} userId */
  #block(userId) {
    this.#blocked.add(userId);
    for (const [id, peer] of this.#peers) {
      if (peer.userId === userId) this.#send({ signal: "leave", to: id });
    }
    this.#dropPlayer(userId);
  }

  /** @param {number} userId */
  #dropPlayer(userId) {
    for (const [id, peer] of this.#peers) if (peer.userId === userId) this.#drop(id);
  }

  #dropAll() {
    for (const id of this.#peers.keys()) this.#drop(id);
  }

  /** @param {string} id */
  #drop(id) {
    this.#peers.get(id)?.close();
    this.#peers.delete(id);
  }

  async #markSpeakers() {
    const speaking = new Set();
    for (const peer of this.#peers.values()) {
      const isSpeaking = await peer.isSpeaking().catch(() => false);
      peer.label.classList.toggle("speaking", isSpeaking);
      if (isSpeaking) speaking.add(String(peer.userId));
    }
    for (const row of document.querySelectorAll("#standings li")) {
      row.classList.toggle("speaking", speaking.has(row.getAttribute("data-user")));
    }
  }
}
