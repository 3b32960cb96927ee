import "../widgets/copy-link.js";
import { BoardInput } from "../board/input.js";
import { find, setText, startData } from "../dom.js";
import { announce } from "../match/commentary.js";
import { Company } from "../match/company.js";
import { minutesAndSeconds, number } from "../match/format.js";
import { Ghost } from "../match/ghost.js";
import { Mover } from "../match/mover.js";
import { Overlays } from "../match/overlays.js";
import { Scene } from "../match/scene.js";
import { Settings } from "../match/settings.js";
import { pointsOf } from "../match/standings.js";
import { MatchState } from "../match/state.js";
import { Watching } from "../match/watching.js";
import { call } from "../net/api.js";
import { GameSocket } from "../net/game-socket.js";
import { Call } from "../voice/call.js";
import { latestCall } from "../widgets/bell.js";
import { goOnce } from "../widgets/go-to.js";

/** @import { Game, Message } from "../net/messages.js" */

const TICK_MS = 100;
const REMATCH_AWAITED_MS = 5 * 60 * 1000;
const TOURNAMENT_CALLS_AFTER_MS = 6000;

/** @type {import("../match/scene.js").Start} */
const start = startData();
const state = new MatchState(start.game, start.userId);
const scene = new Scene(start);
const socket = new GameSocket(start.game.id, { onMessage, onConnection });
const mover = new Mover(scene.view, socket, scene);
const input = new BoardInput(scene.view, (from, to) => {
  if (!scene.duel?.refuses(from, to)) mover.swap(from, to);
});
const overlays = new Overlays(start.cancellations);
const company = new Company();
const ghost = start.ghost && new Ghost(start.ghost);
const voice = document.getElementById("voice") && new Call((message) => socket.send(message));
const watching =
  document.getElementById("all-boards") && new Watching(state, socket, mover, showPlayers);
const settings = new Settings(onHintsChosen);
let ticking = setInterval(tick, TICK_MS);
const leaveDialog = /** @type {HTMLDialogElement} */ (find("#confirm-leave"));
/** @type {Record<string, () => unknown>} */
const SHORTCUTS = {
  h: () => scene.hints.reveal(),
  m: () => settings.toggleMute(),
  p: () => state.isSolo && perform(state.phase === "paused" ? "resume" : "pause"),
  s: readOut,
  "?": () => find("#help").togglePopover(),
};

scene.view.grid.inert = true;
input.takeLooseKeys();
showGame(start.game);
if (!state.isOver) socket.open();

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const { action, bot, seat } = button?.dataset ?? {};
  if (action) perform(action);
  if (bot) perform("bots", { body: { strength: bot } });
  if (seat) perform(`bots/${seat}`, { method: "DELETE" });
});
document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey, repeat }) => {
  const isTyping = target instanceof Element && target.matches("input, select, dialog *");
  if (!(isTyping || ctrlKey || metaKey || altKey || repeat)) SHORTCUTS[key.toLowerCase()]?.();
});
find("#leave").addEventListener("click", async () => {
  const isBound = state.game.status !== "waiting" || (state.isContest && state.game.startsAt);
  if (isBound) leaveDialog.showModal();
  else if (await perform("leave")) location.assign(find(".arena-bar a").getAttribute("href") ?? "");
});
document.addEventListener("visibilitychange", () => {
  socket.sync();
  tick();
});

/** @param {Message} message */
function onMessage(message) {
  if (message.type === "voice") return voice?.receive(message);
  if ("watchers" in message) company.showWatchers(message.watchers ?? 0);
  if ("game" in message) return showGame(message.game);
  if (message.type === "play") return (scene.duel?.stage ?? mover).witness(message);
  if ("duel" in message) scene.duel?.show(message.duel);
  if (message.type === "attack") return;
  if (message.type === "leaderboard") state.takeScores(message);
  if (message.type === "boards") state.takeBoards(message.boards);
  showPlayers();
}

/** @param {boolean} isUp */
function onConnection(isUp) {
  if (isUp) voice?.rejoin();
  if (state.isOver) return;
  setText(find("#connection"), isUp ? "Live" : "Reconnecting");
  find("#offline").hidden = isUp;
  if (!isUp && state.game.private) reloadIfShutOut();
}

/** To a script, a refused socket looks like a lost line. Reloaded, the page says which it is. */
async function reloadIfShutOut() {
  const answer = await fetch(`/api/neo-crush/games/${start.game.id}`).catch(() => null);
  if (answer?.status === 404) location.reload();
}

/**
 * @param {boolean} isWanted
 * @param {boolean} isAllowed
 */
function onHintsChosen(isWanted, isAllowed) {
  scene.hints.isWanted = isWanted || start.isGuided;
  if (isWanted && isAllowed && state.me && !state.isOver) perform("hints");
  else if (mover.you) scene.hints.offer(mover.you);
}

/** @param {Game} game */
function showGame(game) {
  state.takeGame(game);
  scene.duel?.seat(state);
  scene.duel?.show(game.duel);
  if (!watching) mover.adopt(state.game.you);
  showPlayers();
}

function showPlayers() {
  watching?.show();
  company.show(state);
  scene.hud.showPlayers(state);
  tick();
}

function tick() {
  scene.clock.show(state);
  scene.duel?.showPressure(state);
  ghost?.show(state);
  allowMoves(state.mayMove && !mover.isWitnessing);
  // The last move plays to its end before anything covers it.
  if ((mover.isBusy || scene.duel?.isBusy) && (state.isOver || state.phase === "done")) return;
  overlays.show(state);
  if (state.isOver) finish();
  else if (state.isOverdue || (!mover.isBusy && (state.me?.seq ?? 0) > mover.seq)) socket.sync();
}

/** @param {boolean} isAllowed */
function allowMoves(isAllowed) {
  if (scene.view.grid.inert !== isAllowed) return;
  scene.view.grid.inert = !isAllowed;
  if (isAllowed && !document.activeElement?.closest("chat-box")) input.focus();
}

function finish() {
  if (!ticking) return;
  clearInterval(ticking);
  ticking = 0;
  setTimeout(hangUp, state.game.gameType === "multiplayer" ? REMATCH_AWAITED_MS : 0);
  const { then } = find("#match").dataset;
  const hasJustEnded = !["completed", "cancelled"].includes(start.game.status);
  if (then && state.me && hasJustEnded) setTimeout(goOn, TOURNAMENT_CALLS_AFTER_MS, then);
  leaveDialog.close();
  setText(find("#connection"), "Final");
  find("#offline").hidden = true;
}

/**
 * Straight to the next round's game, if it has been drawn.
 * @param {string} tournament
 */
function goOn(tournament) {
  const next = latestCall();
  if (next && next !== location.pathname) return goOnce(next);
  // In a crowd that page can take seconds to arrive, and the draw may come first.
  find("#match").toggleAttribute("data-awaits-game", true);
  location.assign(tournament);
}

function hangUp() {
  voice?.turnOff();
  socket.close();
}

function readOut() {
  const time = state.game.timeLimit ? `${minutesAndSeconds(state.msLeft)} left.` : "";
  const scores = state.players.map((each) => `${each.name}, ${number(pointsOf(each))} points.`);
  announce(
    [scene.duel?.stage.standing, ...scores, ghost?.standing, time, scene.goal?.standing].join(" "),
  );
}

/**
 * @param {string} action
 * @param {{method?: string, body?: object}} [options]
 */
async function perform(action, options) {
  const game = await call(`games/${start.game.id}/${action}`, { method: "POST", ...options });
  if (game) showGame(game);
  return Boolean(game);
}
