import { BoardInput } from "../board/input.js";
import { BoardView } from "../board/view.js";
import { find, setText } from "../dom.js";
import { Hud } from "../match/hud.js";
import { Mover } from "../match/mover.js";
import { Overlays } from "../match/overlays.js";
import { Standings } from "../match/standings.js";
import { MatchState } from "../match/state.js";
import { act } from "../net/api.js";
import { GameSocket } from "../net/game-socket.js";
import { showToast } from "../widgets/toast-stack.js";

/** @import { Game, Message } from "../net/messages.js" */

const TICK_MS = 100;

/** @type {{game: Game, userId: number | null, personalBest: number}} */
const start = JSON.parse(find("#start").textContent ?? "");
const state = new MatchState(start.game, start.userId);
const view = new BoardView(find("#board"));
const hud = new Hud(start.personalBest);
const overlays = new Overlays(start.personalBest);
const standings = new Standings(find("#standings"));
const socket = new GameSocket(start.game.id, { onMessage, onConnection });
const mover = new Mover(view, socket, hud);
const ticking = setInterval(tick, TICK_MS);
const leaveDialog = /** @type {HTMLDialogElement} */ (find("#confirm-leave"));

new BoardInput(view, (from, to) => mover.swap(from, to));
showGame(start.game);
if (!state.isOver) socket.open();

for (const button of document.querySelectorAll("[data-action]")) {
  button.addEventListener("click", () => perform(button.getAttribute("data-action") ?? ""));
}
find("#leave").addEventListener("click", async () => {
  if (state.game.status !== "waiting") leaveDialog.showModal();
  else if (await perform("leave")) location.assign("/neo-crush");
});
document.addEventListener("visibilitychange", () => socket.sync());

/** @param {Message} message */
function onMessage(message) {
  if (message.type === "leaderboard") {
    state.takeScores(message);
    showPlayers();
  } else if ("game" in message) {
    showGame(message.game);
  }
}

/** @param {boolean} isUp */
function onConnection(isUp) {
  setText(find("#connection"), isUp ? "Live" : "Reconnecting");
}

/** @param {Game} game */
function showGame(game) {
  state.takeGame(game);
  if (state.isOver) {
    socket.close();
    clearInterval(ticking);
    leaveDialog.close();
    setText(find("#connection"), "Final");
  }
  mover.adopt(state.game.you);
  showPlayers();
}

function showPlayers() {
  standings.show(state.players, state.me);
  hud.showPlayers(state);
  overlays.show(state);
  tick();
}

function tick() {
  hud.showClock(state);
  overlays.tick(state);
  view.grid.inert = state.phase !== "playing";
  const movedElsewhere = !mover.isBusy && (state.me?.seq ?? 0) > mover.seq;
  if (state.isOverdue || movedElsewhere) socket.sync();
}

/** @param {string} action */
async function perform(action) {
  try {
    showGame(await act(start.game.id, action));
    return true;
  } catch (error) {
    showToast(error instanceof Error ? error.message : String(error));
    return false;
  }
}
