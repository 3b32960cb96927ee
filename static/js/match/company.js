import { sound } from "../board/sound.js";
import { create, find, setText } from "../dom.js";
import { ChatBox } from "../widgets/chat-box.js";
import { announce } from "./commentary.js";
import { number } from "./format.js";
import { showBoards } from "./small-boards.js";
import { Standings } from "./standings.js";

/** @import { Said } from "../widgets/chat-box.js" */
/** @import { MatchState } from "./state.js" */

const REACTION_SHOWN_MS = 2500;

/** Everything about the other people at a game: scores, boards, teams, turns, watchers and chat. */
export class Company {
  #standings = new Standings(find("#standings"));
  #chat = document.querySelector("chat-box");

  constructor() {
    this.#chat?.addEventListener("said", (event) =>
      hear(/** @type {CustomEvent} */ (event).detail),
    );
    document.getElementById("chat")?.addEventListener("toggle", () => {
      find("#open-chat").classList.remove("unread");
      if (this.#chat instanceof ChatBox) this.#chat.scrollToEnd();
    });
  }

  /** @param {MatchState} state */
  show(state) {
    const { game, me, boards, isSolo } = state;
    // A duel's stage shows the rival.
    if (game.mode === "duel") return;
    this.#standings.show(state);
    showTeams(state);
    showTurn(state);
    showOdds(state);
    const hasBoards = boards.size > 0 && !isSolo && game.mode !== "turns";
    find("#boards-panel").hidden = !hasBoards;
    if (hasBoards) showBoards(find("#side-boards"), state);
    if (me?.team && game.status !== "waiting" && this.#chat instanceof ChatBox) {
      this.#chat.addTeam(`team.${game.id}.${me.team}`);
    }
  }

  /** @param {number} count */
  showWatchers(count) {
    find("#watchers").hidden = !count;
    setText(find("#watchers span"), number(count));
  }
}

/** @param {MatchState} state */
function showTeams({ teams }) {
  const holder = find("#teams");
  holder.hidden = !teams.length;
  holder.replaceChildren(
    ...teams.map(({ team, name, score }) => {
      const line = create("p", { "data-team": String(team) });
      line.appendChild(create("span")).textContent = name;
      line.appendChild(create("b")).textContent = number(score);
      return line;
    }),
  );
}

/** @param {MatchState} state */
function showOdds({ players, me }) {
  const given = players
    .filter((player) => player.headStart)
    .map((player) => `${player === me ? "you" : player.name} ${number(player.headStart)}`);
  const text = given.length
    ? `Head starts even the odds: ${given.join(", ")}.`
    : "The odds are even. Whoever usually scores less gets a head start.";
  for (const line of document.querySelectorAll(".odds")) line.textContent = text;
}

/** @param {MatchState} state */
function showTurn({ game: { turn }, players, mayMove }) {
  const pill = find("#turn");
  pill.hidden = !turn;
  if (!turn) return;
  const mover = players.find((player) => player.seatId === turn.seatId);
  const whose = mayMove ? "Your" : `${mover?.name}'s`;
  const text = `${whose} ${turn.isExtraMove ? "extra move" : `turn, ${turn.number} of 10`}`;
  if (pill.textContent === text) return;
  setText(pill, text);
  pill.classList.toggle("own", mayMove);
  announce(`${text}.`);
  if (mayMove) sound.tick();
}

/** @param {Said} said */
function hear({ userId, text, isReaction }) {
  if (!isReaction && !find("#chat").matches(":popover-open")) {
    find("#open-chat").classList.add("unread");
  }
  const senders = document.querySelectorAll(`:is(.boards, .standings) [data-user="${userId}"]`);
  for (const sender of isReaction ? senders : []) {
    const bubble = sender.appendChild(create("span", { class: "reaction", "aria-hidden": "true" }));
    bubble.textContent = text;
    setTimeout(() => bubble.remove(), REACTION_SHOWN_MS);
  }
}
