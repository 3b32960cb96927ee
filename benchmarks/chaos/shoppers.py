"""Browsing, buying, and more members than keys for one game."""

import time
from typing import Any
from uuid import uuid4

from benchmarks.chaos.town import PATIENCE_SECONDS, Person, Town
from tests.fake_stripe.server import signed

GAME_IDS, STOCKED, KEYS = range(1, 21), 21, ["KEY-ONE", "KEY-TWO"]
PAGES = [
    "/",
    "/?q=game",
    "/games/1/game-1",
    "/api/games/1",
    "/cart",
    "/accounts/login/",
    "/neo-crush",
]


def browse(town: Town) -> None:
    for path in PAGES:
        town.ask("GET", path).raise_for_status()
        time.sleep(0.2)


def buy(town: Town, buyer: Person) -> None:
    _pay(town, _order(town, buyer, town.dice.choice(GAME_IDS)))
    time.sleep(1)


def borrow(town: Town, member: Person) -> None:
    """Lease a key or queue for one, and soon be refunded. At closing, keep it."""
    if not (order := _order(town, member, STOCKED, unless="out_of_stock")):
        town.call("POST", f"/games/{STOCKED}/hold", member, unless="in_stock")
        time.sleep(1)
        return
    intent = _pay(town, order)
    key = _access(town, member, is_active=True)["key"]
    town.told.keys.append(held := {"key": key, "holder": member.id, "since": time.time()})
    if town.closing.wait(town.dice.uniform(1, 4)):
        return
    held["until"] = time.time()
    with town.stripe.lock:
        town.stripe.refund(intent, order["totalCents"])
        town.told.refunded[order["orderId"]] = order["totalCents"]
    _deliver_events(town)
    _access(town, member, is_active=False)
    # Until staff have reclaimed it, the same key could be leased again.
    time.sleep(2)


def reclaim(town: Town, staff: Person) -> None:
    everything = {"action": "reclaim", "index": 0, "select_across": 1, "_selected_action": 0}
    answer = town.ask("POST", "/admin/deck/loan/?is=due", staff, data=everything)
    if not answer.headers.get("Location", "").startswith("/admin/deck/loan/"):
        raise RuntimeError(f"Reclaiming keys was answered with {answer.status_code}.")
    time.sleep(1)


def _order(town: Town, buyer: Person, game_id: int, unless: str = "") -> Any:
    wish, key = {"gameId": game_id, "leasePeriod": 1, "copies": 1}, {"Idempotency-Key": uuid4().hex}
    return town.call("POST", "/deck", buyer, unless, json=wish, headers=key)


def _pay(town: Town, order: Any) -> str:
    with town.stripe.lock:
        session = town.stripe.objects["checkout.session"][order["checkoutUrl"].rpartition("/")[2]]
        town.stripe.pay(session)
        town.told.paid[order["orderId"]] = order["totalCents"]
    _deliver_events(town)
    return str(session["payment_intent"])


def _deliver_events(town: Town) -> None:
    with town.stripe.lock:
        events, town.stripe.undelivered[:] = town.stripe.undelivered[:], []
    # Stripe promises neither their order nor that each comes only once.
    for body, headers in map(signed, town.dice.sample(events * 2, 2 * len(events))):
        town.ask("POST", "/stripe/webhook", content=body, headers=headers).raise_for_status()


def _access(town: Town, member: Person, *, is_active: bool) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (access := town.call("GET", f"/deck/access/{STOCKED}", member))["active"] != is_active:
        if time.monotonic() > deadline:
            raise TimeoutError(f"Member {member.id}'s access stayed {access}")
        time.sleep(0.5)
    return access
