import { create } from "../dom.js";

const GATHERED_WITHIN_MS = 3000;
const SPEAKING_LEVEL = 0.02;

/** The connection to one other player. Its candidates travel inside its offer or answer. */
export class Peer {
  /** True from making an offer until its answer. */
  isOffering = false;
  #audio = /** @type {HTMLAudioElement} */ (create("audio", { autoplay: "" }));
  #heard = { totalAudioEnergy: 0, totalSamplesDuration: 0 };

  /**
   * @param {{userId: number, name: string, iceServers: RTCIceServer[]}} player
   * @param {MediaStream} microphone
   */
  constructor({ userId, name, iceServers }, microphone) {
    this.userId = userId;
    this.connection = new RTCPeerConnection({ iceServers });
    this.label = create("li", { "data-name": name });
    this.label.append(name, this.#audio);
    for (const track of microphone.getTracks()) this.connection.addTrack(track, microphone);
    this.connection.ontrack = ({ streams }) => {
      this.#audio.srcObject = streams[0];
    };
    this.connection.onconnectionstatechange = () => {
      this.label.dataset.state = this.connection.connectionState;
    };
  }

  offer() {
    this.isOffering = true;
    return this.#describe();
  }

  /** @param {string} sdp */
  async answer(sdp) {
    await this.connection.setRemoteDescription({ type: "offer", sdp });
    return this.#describe();
  }

  /** @param {string} sdp */
  async takeAnswer(sdp) {
    if (!this.isOffering) return;
    this.isOffering = false;
    await this.connection.setRemoteDescription({ type: "answer", sdp });
  }

  async #describe() {
    const { connection } = this;
    await new Promise((resolve, reject) => {
      connection.onicecandidate = ({ candidate }) => candidate || resolve(null);
      setTimeout(resolve, GATHERED_WITHIN_MS);
      connection.setLocalDescription().catch(reject);
    });
    return connection.localDescription?.sdp ?? "";
  }

  /** Whether there has been sound since this was last asked. */
  async isSpeaking() {
    const before = this.#heard;
    (await this.connection.getStats()).forEach((report) => {
      if (report.type === "inbound-rtp") this.#heard = report;
    });
    const energy = this.#heard.totalAudioEnergy - before.totalAudioEnergy;
    const seconds = this.#heard.totalSamplesDuration - before.totalSamplesDuration;
    return Math.sqrt(energy / seconds) > SPEAKING_LEVEL;
  }

  close() {
    this.connection.close();
    this.label.remove();
  }
}
