"""What the people of a run share. They try again until answered, and note what they were told."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

import httpx

from tests.fake_stripe.server import FakeStripe
from tests.processes import http_client

PATIENCE_SECONDS = 120
CSRF_TOKEN = "c" * 32


@dataclass(frozen=True)
class Person:
    id: int
    token: str
    session: str = ""

    @property
    def headers(self) -> dict[str, str]:
        if not self.session:
            return {"Authorization": f"Bearer {self.token}"}
        cookies = f"sessionid={self.session}; csrftoken={CSRF_TOKEN}"
        return {"Cookie": cookies, "X-CSRFToken": CSRF_TOKEN}


@dataclass
class Told:
    # By game, player and seq: the swap that was sent, and the score if it was acknowledged.
    sent: dict[str, Any] = field(default_factory=dict)
    acknowledged: dict[str, int] = field(default_factory=dict)
    # By game: two players in a tie, and none if neither made a move.
    winners: dict[str, list[int]] = field(default_factory=dict)
    # By order, in cents.
    paid: dict[str, int] = field(default_factory=dict)
    refunded: dict[str, int] = field(default_factory=dict)
    # Each key that was shown, with its `holder`, and `since` and `until` when it was surely theirs.
    keys: list[dict[str, Any]] = field(default_factory=list)
    tournaments: list[str] = field(default_factory=list)


@dataclass
class Town:
    ports: list[int]
    stripe: FakeStripe
    dice: Random = field(default_factory=lambda: Random(1))
    told: Told = field(default_factory=Told)
    # What had to be tried again.
    setbacks: list[str] = field(default_factory=list)
    # No tournament is begun after the first, and nothing at all after the second.
    last_call: threading.Event = field(default_factory=threading.Event)
    closing: threading.Event = field(default_factory=threading.Event)

    def ask(
        self, method: str, path: str, who: Person | None = None, **options: Any
    ) -> httpx.Response:
        options["headers"] = options.get("headers", {}) | (who.headers if who else {})
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            url = f"http://127.0.0.1:{self.dice.choice(self.ports)}{path}"
            try:
                with http_client() as client:
                    answer: httpx.Response = client.request(method, url, **options)
                if answer.status_code < 500:
                    return answer
                self.setbacks.append(f"{method} {path}: {answer.status_code}")
            except httpx.TransportError as error:
                self.setbacks.append(f"{method} {path}: {error!r}")
            time.sleep(0.2)
        raise TimeoutError(f"Nobody answered {method} {path}")

    def call(
        self, method: str, path: str, who: Person | None, unless: str = "", **options: Any
    ) -> Any:
        """The API's answer, or None for the refusal whose code is `unless`."""
        answer = self.ask(method, f"/api{path}", who, **options)
        if answer.is_success:
            return answer.json() if answer.content else None
        if answer.json()["error"]["code"] != unless:
            raise RuntimeError(f"{method} {path}: {answer.text}")
        return None

    def until_closing(self, work: Callable[..., object], *arguments: Any) -> None:
        while not self.closing.is_set():
            work(self, *arguments)
