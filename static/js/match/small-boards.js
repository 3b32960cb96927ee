import { showSmallBoard } from "../board/small-board.js";
import { create, find, setText } from "../dom.js";
import { number } from "./format.js";

/** @import { Player } from "../net/messages.js" */
/** @import { MatchState } from "./state.js" */

/**
 * Draws the other players' boards in seat order. For a watcher, each is a button to follow it.
 * @param {HTMLElement} holder
 * @param {MatchState} state
 */
export function showBoards(holder, { players, boards, me, shown }) {
  const others = players.filter((player) => player !== me).sort((a, b) => a.seatId - b.seatId);
  if (holder.children.length !== others.length) {
    holder.replaceChildren(...others.map((player) => draw(player, me ? "div" : "button")));
    holder.style.setProperty("--across", String(Math.ceil(Math.sqrt(others.length))));
  }
  others.forEach((player, index) => {
    const figure = holder.children[index];
    showSmallBoard(find(".small-board", figure), boards.get(player.seatId)?.board);
    setText(find("b", figure), number(player.score));
    figure.ariaCurrent = player === shown ? "true" : null;
  });
}

/**
 * @param {Player} player
 * @param {string} tag
 */
function draw({ seatId, userId, name, team }, tag) {
  const figure = create(tag, { "data-follow": String(seatId), "data-user": String(userId) });
  if (team) figure.dataset.team = String(team);
  figure.append(create("span", { class: "small-board", "aria-hidden": "true" }));
  figure.appendChild(create("small")).textContent = name;
  figure.append(create("b"));
  return figure;
}
