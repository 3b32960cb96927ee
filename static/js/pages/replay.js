import { BoardView } from "../board/view.js";
import { find, setText, startData } from "../dom.js";
import { call } from "../net/api.js";
import { Coach } from "../replay/coach.js";
import { DuelReel } from "../replay/duel-reel.js";
import { Notes } from "../replay/notes.js";
import { Reel } from "../replay/reel.js";

/** @import { Recording } from "../replay/reel.js" */

/** @type {{gameId: string, seatId: number, isTimed: boolean, names: Record<string, string>}} */
const { gameId, seatId, isTimed, names } = startData();
const view = new BoardView(find("#board"));

checkSeed();
const [reel, review] = await Promise.all([loadReel(), ask("review")]);
if (reel) {
  const coach = new Coach(reel, review?.moments ?? null, (seq, swap) =>
    ask(`review/${seq}`, { swap }),
  );
  reel.seek(0);
  wire(reel, coach);
  if (document.getElementById("notes")) new Notes(reel, `games/${gameId}/seats/${seatId}/notes`);
} else {
  setText(find("#position"), "Reload to try again");
}

/**
 * @param {string} path
 * @param {Record<string, string>} [parameters]
 */
function ask(path, parameters) {
  const query = new URLSearchParams({ seatId: String(seatId), ...parameters });
  return call(`games/${gameId}/${path}?${query}`);
}

async function loadReel() {
  if (document.getElementById("rival")) {
    const course = await ask("duel");
    return course ? new DuelReel(view, course.events, seatId, names) : null;
  }
  const recording = await loadRecording();
  return recording && new Reel(view, recording, isTimed);
}

/** @returns {Promise<Recording | null>} */
async function loadRecording() {
  const whole = await ask("frames");
  while (whole && whole.frames.length < whole.total) {
    const more = await ask("frames", { after: whole.frames.length });
    if (!more) return null;
    whole.frames.push(...more.frames);
  }
  return whole;
}

/**
 * @param {Reel} reel
 * @param {Coach} coach
 */
function wire(reel, coach) {
  const scrubber = /** @type {HTMLInputElement} */ (find("#scrubber"));
  const speed = /** @type {HTMLSelectElement} */ (find("#speed"));
  /** @type {[string, string, () => unknown][]} */
  const controls = [
    ["#toggle", "click", () => (reel.isPlaying ? reel.seek(reel.position) : reel.play())],
    ["#previous", "click", () => reel.seek(reel.position - 1)],
    ["#next", "click", () => reel.step()],
    ["#scrubber", "input", () => reel.seek(scrubber.valueAsNumber)],
  ];
  for (const [selector, event, act] of controls) {
    find(selector).addEventListener(event, () => {
      coach.stop();
      act();
    });
  }
  speed.addEventListener("change", () => {
    reel.speed = view.motion.speed = Number(speed.value);
  });
}

/** A second opinion to the server's. Browsers offer no hashing over plain http. */
async function checkSeed() {
  if (!crypto.subtle) return;
  const seed = new TextEncoder().encode(find("#seed").textContent ?? "");
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", seed));
  const hash = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const [line, agrees] = [find("#own-check"), hash === find("#seed-hash").textContent];
  setText(
    find("span", line),
    `Your browser hashed the seed too, and ${agrees ? "agrees" : "disagrees"}.`,
  );
  line.className = agrees ? "passed" : "failed";
  line.hidden = false;
}
