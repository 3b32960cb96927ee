import { showSmallBoard } from "../board/small-board.js";
import { find, fromTemplate, prefersReducedMotion, setText } from "../dom.js";
import { number } from "./format.js";

/** @import { Player } from "../net/messages.js" */
/** @import { MatchState } from "./state.js" */

const SLIDE_MS = 300;

/** @param {Player} player */
export const pointsOf = (player) => player.score + player.headStart;

/** A list of players whose rows slide to their new places. */
export class Standings {
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #list;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
  }

  /** @param {MatchState} state */
  show({ players, me, game, boards }) {
    const best = Math.max(1, ...players.map(pointsOf));
    const rows = players.map((player) => {
      const row = this.#rowFor(player.seatId);
      fill(row, player, best, player === me);
      const hasOwnBoard = player !== me && game.mode !== "turns";
      showSmallBoard(
        find(".small-board", row),
        hasOwnBoard ? boards.get(player.seatId)?.board : undefined,
      );
      const total = game.round > 1 ? `Total ${number(player.total)}` : "";
      const given = player.headStart ? `${number(player.headStart)} given` : "";
      setText(find(".aside", row), given || total || String(player.rating ?? ""));
      row.classList.toggle("moving", game.turn?.seatId === player.seatId);
      return row;
    });
    const present = [...this.#list.children];
    if (rows.length !== present.length || rows.some((row, index) => row !== present[index])) {
      this.#reorder(rows);
    }
  }

  /** @param {number} key */
  #rowFor(key) {
    let row = this.#rows.get(key);
    if (!row) {
      row = fromTemplate("#standing-row");
      row.style.setProperty("--seat", String(this.#rows.size));
      this.#rows.set(key, row);
    }
    return row;
  }

  /** @param {HTMLElement[]} rows */
  #reorder(rows) {
    const before = rows.map((row) => this.#list.contains(row) && row.getBoundingClientRect());
    this.#list.replaceChildren(...rows);
    if (prefersReducedMotion()) return;
    rows.forEach((row, index) => {
      const [old, now] = [before[index], row.getBoundingClientRect()];
      if (!old) return;
      const translate = [`${old.left - now.left}px ${old.top - now.top}px`, "0 0"];
      row.animate({ translate }, { duration: SLIDE_MS, easing: "ease-in-out" });
    });
  }
}

/**
 * @param {HTMLElement} row
 * @param {Player} player
 * @param {number} best
 * @param {boolean} isOwn
 */
function fill(row, player, best, isOwn) {
  const hasResigned = player.ending === "resigned";
  row.dataset.user = String(player.userId);
  if (player.team) row.dataset.team = String(player.team);
  row.classList.toggle("own", isOwn);
  row.classList.toggle("first", player.rank === 1);
  row.classList.toggle("resigned", hasResigned);
  setText(find(".place", row), String(player.rank));
  setText(find(".name", row), `${isOwn ? "You" : player.name}${hasResigned ? " (left)" : ""}`);
  setText(find(".points", row), number(pointsOf(player)));
  find(".bar", row).style.setProperty("--filled", `${(100 * pointsOf(player)) / best}%`);
  const avatar = find(".avatar", row);
  if (avatar.getAttribute("src") !== player.avatarUrl) avatar.setAttribute("src", player.avatarUrl);
}
