import { create, find, setText } from "../dom.js";

/** @import { Player } from "../net/messages.js" */
/** @import { MatchState } from "./state.js" */

/** @type {Record<string, string>} */
const NAMES = { battle: "battle", duel: "duel", turns: "turn-based match", teams: "team battle" };

/** @param {MatchState} state */
export function showRoom(state) {
  const { game, players, me } = state;
  const host = players.find((player) => player.userId === game.hostId);
  const [isHost, isOpen] = [Boolean(me) && me === host, !document.getElementById("invited")];
  const name = game.teamsAreFixed
    ? "guild match"
    : game.round > 1
      ? "rematch"
      : game.rated
        ? `ranked ${game.mode === "duel" ? "duel" : "game"}`
        : NAMES[game.mode];
  const canStart = game.mode === "teams" ? areTeamsReady(players) : players.length > 1;
  let advice = `${host?.name ?? "The host"} starts the game.`;
  if (isHost) advice = canStart ? "Start when you are ready." : lackOf(game.mode, isOpen);
  if (game.teamsAreFixed) advice = "It starts when both guilds have filled theirs.";
  setText(find("#room-title"), `${isHost ? "Your" : `${host?.name ?? "A player"}'s`} ${name}`);
  setText(find("#room-status"), `${players.length} of ${game.maxPlayers} seats taken. ${advice}`);
  showSeats(state, isHost);
  find("#join").hidden = Boolean(me);
  find("#invite").hidden = !me || !isOpen;
  find("#bots").hidden = !isHost || !isOpen;
  find("#switch-team").hidden = !me?.team || game.teamsAreFixed;
  find("#start-battle").hidden = !isHost || !canStart;
}

/** @param {Player[]} players */
function areTeamsReady(players) {
  const first = players.filter((player) => player.team === 1).length;
  return first > 1 && 2 * first === players.length;
}

/**
 * @param {string} mode
 * @param {boolean} isOpen
 */
function lackOf(mode, isOpen) {
  if (!isOpen) return "It starts once your invitation is accepted.";
  const advice = "Send this link to a friend, or add a bot.";
  return mode === "teams" ? `The teams must be even, with two or more each. ${advice}` : advice;
}

/**
 * @param {MatchState} state
 * @param {boolean} isHost
 */
function showSeats({ game, players, teams }, isHost) {
  const seats = find("#seats");
  const seating = `${isHost} ${players.map((player) => `${player.seatId}:${player.team}`)}`;
  if (seats.dataset.seating === seating) return;
  seats.dataset.seating = seating;
  const sides = teams.length ? teams : [{ team: null, name: "" }];
  const rows = sides.map(({ team, name }) => {
    const row = create("div", team ? { "data-team": String(team), "data-name": name } : {});
    const seated = players.filter((player) => player.team === team);
    const length = game.maxPlayers / sides.length;
    row.append(...Array.from({ length }, (_, index) => drawSeat(seated[index], isHost)));
    return row;
  });
  seats.replaceChildren(...rows);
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
