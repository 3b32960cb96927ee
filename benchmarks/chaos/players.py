"""Battles and duels, in rooms, tournaments and arenas."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from benchmarks.chaos.town import Person, Town
from tests import boards

GAME_SECONDS, PRIZE_CENTS = 12, 500
# Any faster, and a result would be held for the staff, with its tournament's prizes.
SWAP_EVERY_SECONDS = 0.55
GIVE_UP_AFTER_SECONDS = 15 * 60
OVER = ("completed", "cancelled")


def meet(town: Town, mode: str, pair: list[Person]) -> None:
    wish = {"gameType": "multiplayer", "mode": mode, "maxPlayers": 2, "timeLimit": GAME_SECONDS}
    game_id = town.call("POST", "/neo-crush/games", pair[0], json=wish)["id"]
    town.call("POST", f"/neo-crush/games/{game_id}/join", pair[1])
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda player: _play(town, game_id, player), pair))


def organise(
    town: Town, kinds: Iterator[dict[str, Any]], staff: Person, players: list[Person]
) -> None:
    """The next of these kinds of tournament, which begins when it is full."""
    wish = {"name": "Cup", "maxPlayers": len(players), "timeLimit": GAME_SECONDS}
    wish |= {"prizeCents": PRIZE_CENTS} | next(kinds)
    tournament_id = town.call("POST", "/neo-crush/tournaments", staff, json=wish)["id"]
    town.told.tournaments.append(tournament_id)
    path = f"/neo-crush/tournaments/{tournament_id}"
    with ThreadPoolExecutor(len(players)) as threads:
        playing = [threads.submit(_compete, town, path, player) for player in players]
        while wish["format"] == "arena" and not all(each.done() for each in playing):
            if town.closing.wait(1):
                town.ask("POST", f"{path}/end", staff)
                break
        for each in playing:
            each.result()
    if town.last_call.is_set():
        town.closing.wait()


def _compete(town: Town, path: str, player: Person) -> None:
    deadline = time.monotonic() + GIVE_UP_AFTER_SECONDS
    while (state := town.call("GET", path, player))["status"] not in OVER:
        own = next((each for each in state["players"] if each["userId"] == player.id), None)
        if game_id := state["you"]["gameId"]:
            _play(town, game_id, player)
        elif not own or (own["withdrawn"] and state["format"] == "arena"):
            town.call("POST", f"{path}/join", player, unless="already_started")
        if time.monotonic() > deadline:
            raise TimeoutError(f"{path} never ended")
        time.sleep(1)


def _play(town: Town, game_id: str, player: Person) -> None:
    deadline = time.monotonic() + GIVE_UP_AFTER_SECONDS
    while time.monotonic() < deadline:
        url = f"ws://127.0.0.1:{town.dice.choice(town.ports)}/ws/neo-crush/games/{game_id}"
        try:
            with connect(url, additional_headers=player.headers, proxy=None) as socket:
                game = _play_on(town, socket, f"{game_id} {player.id}")
        except (OSError, WebSocketException) as error:
            town.setbacks.append(f"A socket: {error!r}")
            time.sleep(0.2)
        else:
            first = [each for each in game["players"] if each["rank"] == 1]
            town.told.winners[game_id] = [p["userId"] for p in first if p["ending"] != "resigned"]
            return
    raise TimeoutError(f"The game {game_id} never ended")


def _play_on(town: Town, socket: ClientConnection, seat: str) -> Any:
    while (game := _next(socket, "state")["game"])["status"] not in OVER:
        if game["you"]:
            _swap(town, socket, seat, game["you"])
        time.sleep(SWAP_EVERY_SECONDS)
        socket.send('{"type": "sync"}')
    return game


def _swap(town: Town, socket: ClientConnection, seat: str, you: Any) -> None:
    """Like the browser, it first sends again what it had no answer to."""
    sent, acknowledged, last = town.told.sent, town.told.acknowledged, f"{seat} {you['seq']}"
    seq = you["seq"] + (last not in sent or last in acknowledged)
    if (key := f"{seat} {seq}") not in sent:
        # The best swap sends ice. Under enough of it there is none at all.
        with suppress(ValueError):
            sent[key] = boards.written(boards.best_swap(you))
    if key in sent:
        socket.send(json.dumps({"type": "swap", "seq": seq, **sent[key]}))
        if (answer := _next(socket, "move", "error"))["type"] == "move":
            acknowledged[key] = answer["score"]
        elif answer["code"] == "bad_swap":
            # Ice has landed on it meanwhile.
            del sent[key]


def _next(socket: ClientConnection, *kinds: str) -> Any:
    while True:
        message = json.loads(socket.recv(10))
        if message.get("code") == "unavailable":
            raise ConnectionError(message["message"])
        if message["type"] in kinds:
            return message
