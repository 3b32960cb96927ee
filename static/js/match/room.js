import { create, find, setText } from "../dom.js";

/** @import { Player } from "../net/messages.js" */
/** @import { MatchState } from "./state.js" */

/** @param {MatchState} state */
export function showRoom({ game, players, me }) {
  const host = players.find((player) => player.userId === game.hostId);
  const isHost = Boolean(me) && me === host;
  let advice = isHost
    ? "Start when you are ready."
    : `${host?.name ?? "The host"} starts the game.`;
  if (isHost && players.length < 2) advice = "Send this link to a friend, or add a bot.";
  setText(find("#room-title"), isHost ? "Your battle" : `${host?.name ?? "A player"}'s battle`);
  setText(find("#room-status"), `${players.length} of ${game.maxPlayers} seats taken. ${advice}`);
  const seats = find("#seats");
  const seating = `${isHost} ${players.map((player) => player.seatId)}`;
  if (seats.dataset.seating !== seating) {
    seats.dataset.seating = seating;
    seats.replaceChildren(
      ...Array.from({ length: game.maxPlayers }, (_, index) => drawSeat(players[index], isHost)),
    );
  }
  find("#join").hidden = Boolean(me);
  find("#invite").hidden = !me;
  find("#bots").hidden = !isHost;
  find("#start-battle").hidden = !isHost || players.length < 2;
}

/**
 * @param {Player | undefined} player
 * @param {boolean} isHost
 */
function drawSeat(player, isHost) {
  if (!player) return create("span", { class: "free" });
  const seat =
    player.bot && isHost
      ? create("button", {
          "data-seat": String(player.seatId),
          "aria-label": `Remove ${player.name}`,
        })
      : create("span");
  seat.append(create("img", { src: player.avatarUrl, alt: "" }));
  seat.appendChild(create("small")).textContent = player.name;
  return seat;
}
