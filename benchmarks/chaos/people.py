"""Players and buyers who try again until they are answered, and note what they were told."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any
from uuid import uuid4

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from tests import boards
from tests.fake_stripe.server import FakeStripe, signed

PATIENCE_SECONDS, GAME_SECONDS = 120, 15


@dataclass
class Town:
    ports: list[int]
    stripe: FakeStripe
    dice: Random
    closing: threading.Event = field(default_factory=threading.Event)
    # By game, player and seq: the swap that was sent, and the score if it was acknowledged.
    sent: dict[str, Any] = field(default_factory=dict)
    acknowledged: dict[str, int] = field(default_factory=dict)
    # By order, the cents that were paid.
    paid: dict[str, int] = field(default_factory=dict)

    def ask(self, method: str, path: str, token: str = "", **options: Any) -> httpx.Response:
        signing = {"Authorization": f"Bearer {token}"} if token else {}
        options["headers"] = options.get("headers", {}) | signing
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            url = f"http://127.0.0.1:{self.dice.choice(self.ports)}{path}"
            with suppress(httpx.TransportError):
                with httpx.Client(trust_env=False, verify=False, timeout=20) as client:
                    answer = client.request(method, url, **options)
                if answer.status_code < 500:
                    return answer
            time.sleep(0.2)
        raise TimeoutError(f"Nobody answered {method} {path}")

    def until_closing(self, work: Callable[..., object], *arguments: Any) -> None:
        while not self.closing.is_set():
            work(self, *arguments)


def battle(town: Town, tokens: list[str]) -> None:
    wish = {"gameType": "multiplayer", "maxPlayers": 2, "timeLimit": GAME_SECONDS}
    game_id = town.ask("POST", "/api/neo-crush/games", tokens[0], json=wish).json()["id"]
    town.ask("POST", f"/api/neo-crush/games/{game_id}/join", tokens[1]).raise_for_status()
    rival = threading.Thread(target=_play, args=[town, game_id, tokens[1]])
    rival.start()
    _play(town, game_id, tokens[0])
    rival.join()


def _play(town: Town, game_id: str, token: str) -> None:
    user_id = town.ask("GET", "/api/auth/me", token).json()["id"]
    headers, deadline = {"Authorization": f"Bearer {token}"}, time.monotonic() + 10 * 60
    while time.monotonic() < deadline:
        url = f"ws://127.0.0.1:{town.dice.choice(town.ports)}/ws/neo-crush/games/{game_id}"
        with (
            suppress(OSError, WebSocketException),
            connect(url, additional_headers=headers, proxy=None) as socket,
        ):
            return _play_on(town, socket, f"{game_id} {user_id}")
        time.sleep(0.2)
    return None


def _play_on(town: Town, socket: ClientConnection, seat: str) -> None:
    game = _next(socket, "state")["game"]
    while game["status"] not in ("completed", "cancelled"):
        if you := game["you"]:
            # Like the browser, it first sends again what it had no answer to.
            last = f"{seat} {you['seq']}"
            seq = you["seq"] + (last not in town.sent or last in town.acknowledged)
            swap = town.sent.setdefault(f"{seat} {seq}", boards.legal_swap(you["board"]))
            socket.send(json.dumps({"type": "swap", "seq": seq, **swap}))
            if (answer := _next(socket, "move", "error"))["type"] == "move":
                town.acknowledged[f"{seat} {seq}"] = answer["score"]
        time.sleep(0.3)
        socket.send('{"type": "sync"}')
        game = _next(socket, "state")["game"]


def _next(socket: ClientConnection, *kinds: str) -> Any:
    while (message := json.loads(socket.recv(5)))["type"] not in kinds:
        pass
    return message


def buy(town: Town, token: str, game_ids: list[int]) -> None:
    wish = {"gameId": town.dice.choice(game_ids), "leasePeriod": 1, "copies": 1}
    key = {"Idempotency-Key": uuid4().hex}
    order = town.ask("POST", "/api/deck", token, json=wish, headers=key).raise_for_status().json()
    with town.stripe.lock:
        session_id = order["checkoutUrl"].rpartition("/")[2]
        town.stripe.pay(town.stripe.objects["checkout.session"][session_id])
        town.paid[order["orderId"]] = order["totalCents"]
        events, town.stripe.undelivered[:] = town.stripe.undelivered[:], []
    # Stripe promises neither their order nor that each comes only once.
    for body, headers in map(signed, town.dice.sample(events * 2, 2 * len(events))):
        town.ask("POST", "/stripe/webhook", content=body, headers=headers).raise_for_status()
    time.sleep(1)
