"""Holds the database against what people were told. It runs with the site's settings."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db.models import Count, Sum

from deck.models import Lease, Order, Payment
from neocrush.matches import seat_state
from neocrush.matches.choices import OVER, Status
from neocrush.matches.models import Match, Move, Seat
from neocrush.matches.verification import discrepancies
from neocrush.ranked.models import PlayerStats
from tests import boards


def _moves(sent: dict[str, Any], acknowledged: dict[str, int]) -> Iterator[str]:
    moves = Move.objects.select_related("seat__game").order_by("seat", "seq")
    stored = {f"{move.seat.game_id} {move.seat.user_id} {move.seq}": move for move in moves}
    yield from (f"Acknowledged, but lost: {key}" for key in acknowledged.keys() - stored.keys())
    for key, move in stored.items():
        if json.loads(json.dumps(boards.written((move.source, move.target)))) != sent.get(key):
            yield f"Stored, but never sent: {key}"
        score = seat_state.player_after(move.seat, move.seq).score
        if acknowledged.get(key, score) != score:
            yield f"Acknowledged with another score: {key}"


def _games() -> Iterator[str]:
    for game in Match.objects.with_seats().exclude(starts_at=None):
        if game.status not in OVER or game.needs_settling:
            yield f"Not ended and settled: {game.pk}"
        yield from discrepancies(game)
    seats = Seat.objects.filter(game__status=Status.COMPLETED).values_list("user")
    played = seats.annotate(Count("pk"), score=Sum("running_score") + Sum("perfect_bonus"))
    if set(played) != set(PlayerStats.objects.values_list("user", "total_games", "total_score")):
        yield "The players' totals are not the sum of their games"


def _payments(paid: dict[str, int]) -> Iterator[str]:
    taken = Counter((str(p.order_id), p.amount_cents) for p in Payment.objects.all())
    if taken != Counter(paid.items()):
        yield "The payments on record are not those that were made"
    if Counter(map(str, Lease.objects.values_list("line__order", flat=True))) != Counter([*paid]):
        yield "Not every payment bought exactly one lease"
    if Order.objects.count() != len(paid):
        yield "A repeated checkout made a second order"


def faults(notes: str) -> list[str]:
    told = json.loads(Path(notes).read_text())
    return [*_moves(told["sent"], told["acknowledged"]), *_games(), *_payments(told["paid"])]
