// The projector's page. Its live region names a finished game, and this plays it, over and over.
// A duel is shown live, since its boards give nothing away.

import "../widgets/live-region.js";
import "../widgets/local-time.js";
import "../widgets/time-left.js";
import { Motion } from "../board/motion.js";
import { BoardView } from "../board/view.js";
import { find, setText } from "../dom.js";
import { Lane } from "../duel/lane.js";
import { Stage } from "../duel/stage.js";
import { number } from "../match/format.js";
import { GameSocket } from "../net/game-socket.js";

/** @import { Frame, Game } from "../net/messages.js" */
/** @typedef {{board: string[], frames: Frame[]}} Recording */

const FINISH_MS = 25000;
const REST_MS = 2500;
const LOST_AFTER_MS = 15000;

const stage = find("#replay");
const sides = [...stage.querySelectorAll("figure")].map((figure) => ({
  figure,
  view: new BoardView(find(".board", figure)),
  name: find("figcaption span", figure),
  score: find("figcaption b", figure),
}));

// Nobody is at the keyboard to wake the screen.
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
showForEver();

function stayAwake() {
  navigator.wakeLock?.request().catch(() => {});
}

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

function feature() {
  return document.getElementById("feature")?.dataset ?? {};
}

async function showForEver() {
  for (;;) {
    const { game, seat, seq, live } = feature();
    if (!game) stage.hidden = true;
    else if (live) await showDuel(game);
    // While the server is away, the last picture stays.
    else await (seq ? showMove(game, Number(seat), Number(seq)) : showFinish(game)).catch(() => {});
    await sleep(REST_MS);
  }
}

/** @param {string} path */
async function load(path) {
  const response = await fetch(`/api/neo-crush/games/${path}`);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}

/**
 * @param {string} title
 * @param {string[]} names
 */
function raiseCurtain(title, names) {
  stage.hidden = false;
  setText(find("#replay-title"), title);
  sides.forEach(({ figure, name }, index) => {
    figure.hidden = index >= names.length;
    figure.querySelector(".gauge")?.toggleAttribute("hidden", names.length < 2);
    setText(name, names[index] ?? "");
  });
}

/**
 * Follows it to its end.
 * @param {string} gameId
 */
async function showDuel(gameId) {
  const duel = new Stage(sides.map(({ view, figure }) => new Lane(view, figure, new Motion())));
  let [isOver, heardAt] = [false, performance.now()];
  const socket = new GameSocket(gameId, {
    onConnection() {},
    onMessage(message) {
      heardAt = performance.now();
      if (message.type === "play") return duel.witness(message);
      if ("duel" in message && message.duel && duel.duel) duel.show(message.duel);
      if (!("game" in message)) return;
      const { players, status } = message.game;
      const seated = [...players].sort((a, b) => a.seatId - b.seatId);
      for (const [index, { seatId, name }] of seated.entries())
        duel.lanes[index].seat(seatId, name);
      isOver = status !== "active";
      const title = status === "completed" && players[1].rank > 1 && `${players[0].name} wins`;
      raiseCurtain(
        title || "Live",
        seated.map(({ name }) => name),
      );
      if (message.game.duel) duel.show(message.game.duel);
    },
  });
  socket.open();
  while (!isOver && performance.now() - heardAt < LOST_AFTER_MS) await sleep(250);
  socket.close();
  await duel.settled;
  for (const lane of duel.lanes) lane.tray.show([]);
}

/** @param {string} gameId */
async function showFinish(gameId) {
  /** @type {Game} */
  const { players } = await load(gameId);
  // By rank, the winner would always be on the left.
  players.sort((a, b) => a.seatId - b.seatId);
  /** @type {Recording[]} */
  const recordings = await Promise.all(
    players.map(({ seatId }) => load(`${gameId}/frames?seatId=${seatId}`)),
  );
  const fromMs = Math.max(...recordings.map(({ frames }) => frames.at(-1)?.atMs ?? 0)) - FINISH_MS;
  raiseCurtain(
    "Replay: the most exciting finish",
    players.map(({ name }) => name),
  );
  await Promise.all(recordings.map((recording, index) => playFrom(index, recording, fromMs)));
  for (const [index, { score }] of players.entries()) setText(sides[index].score, number(score));
}

/**
 * Keeps to the pace at which it was played, and gives way to the podium.
 * @param {number} index
 * @param {Recording} recording
 * @param {number} fromMs
 */
async function playFrom(index, { board, frames }, fromMs) {
  const [{ view, score }, began] = [sides[index], performance.now()];
  const before = frames.filter(({ atMs }) => atMs < fromMs).at(-1);
  view.show(before?.board ?? board);
  setText(score, number(before?.score ?? 0));
  for (const frame of frames.filter(({ atMs }) => atMs >= fromMs)) {
    if (feature().seq) return;
    const early = frame.atMs - Math.max(fromMs, 0) - (performance.now() - began);
    view.motion.speed = early < 0 ? 2 : 1;
    await sleep(early);
    await play(view, frame);
    setText(score, number(frame.score));
  }
}

/**
 * @param {string} gameId
 * @param {number} seatId
 * @param {number} seq
 */
async function showMove(gameId, seatId, seq) {
  /** @type {[Game, Recording]} */
  const [{ players }, { board, frames }] = await Promise.all([
    load(gameId),
    load(`${gameId}/frames?seatId=${seatId}&after=${Math.max(seq - 2, 0)}`),
  ]);
  const [before, move] = seq > 1 ? frames : [{ board, score: 0 }, frames[0]];
  const { view, score } = sides[0];
  raiseCurtain("The best move", [players.find((each) => each.seatId === seatId)?.name ?? ""]);
  setText(score, `+${number(move.score - before.score)}`);
  view.motion.speed = 0.6;
  view.show(before.board);
  view.freeze([]);
  view.mark("threatened", []);
  view.mark("hinted", [move.from, move.to]);
  await sleep(REST_MS);
  view.mark("hinted", []);
  await play(view, move);
}

/**
 * @param {BoardView} view
 * @param {Frame} frame
 */
async function play(view, frame) {
  await view.swap(frame.from, frame.to);
  await view.resolve(frame.from, frame.to, frame);
  view.show(frame.board);
}
