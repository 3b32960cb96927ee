"""Notices when a wished game comes out, goes on sale or is back in stock.

It compares states and hears no events, so an import, a sale's dates and the calendar all count.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from catalog.lists.models import LONG_AGO, WishedGame
from catalog.models import Game, Wish
from catalog.models.querying import ON_SALE, SOLD_OUT, GameQuerySet
from crosshoc_site.foundation.database.batches import IDS_A_STATEMENT, batches

# By the columns of `WishedGame`. A game with several is told under the first.
HEADINGS = {"out": "Out now", "on_sale": "On sale", "in_stock": "Back in stock"}


def states() -> dict[str, Q]:
    out = Q(is_unreleased=False, release_key__lte=timezone.localdate())
    return {"out": out, "on_sale": out & ON_SALE, "in_stock": ~SOLD_OUT}


def is_news(game: Game, state: str) -> bool:
    """Whether it can still be said of the game."""
    is_true = {"out": True, "on_sale": bool(game.was_cents), "in_stock": game.free_units != 0}
    return game.is_on_offer and is_true[state]


def watch() -> None:
    """One query, unless some wished game has changed."""
    row = WishedGame.objects.filter(pk=OuterRef("pk"))
    as_noted = Q()
    for name, state in states().items():
        was_true = Exists(row.exclude(**{name: None}))
        as_noted &= Q(state, was_true) | Q(~state, ~was_true)
    wished = Game.objects.filter(pk__in=Wish.objects.values("game_id"))
    changed = wished.filter(~as_noted | ~Exists(row)).values_list("pk", flat=True)
    for some in batches(sorted(changed), IDS_A_STATEMENT):
        note(Game.objects.filter(pk__in=some))


@transaction.atomic
def note(games: GameQuerySet) -> None:
    """What is true of a game when it is first seen is no news."""
    now, true = timezone.now(), {f"is_{name}": state for name, state in states().items()}
    found = list(games.locked().annotate(**true).values_list("pk", *true))
    noted, rows = WishedGame.objects.in_bulk([pk for pk, *_ in found]), []
    for pk, *truths in found:
        rows.append(row := noted.get(pk) or WishedGame(pk=pk))
        for name, is_true in zip(HEADINGS, truths, strict=True):
            since = getattr(row, name) or (now if pk in noted else LONG_AGO)
            setattr(row, name, since if is_true else None)
    WishedGame.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["game"], update_fields=list(HEADINGS)
    )


def changes(looked_at: dict[int, datetime], until: datetime) -> dict[int, dict[str, list[int]]]:
    """By member and state, the games that have entered it since both their wish and last look."""
    found: dict[int, dict[str, list[int]]] = defaultdict(lambda: {name: [] for name in HEADINGS})
    for user_id, game_id, wished_at, *times in _wishes_of(looked_at):
        after = max(wished_at, looked_at[user_id])
        for name, since in zip(HEADINGS, times, strict=True):
            if since and after < since <= until:
                found[user_id][name].append(game_id)
    return found


def _wishes_of(user_ids: Collection[int]) -> list[tuple[Any, ...]]:
    row = WishedGame.objects.filter(pk=OuterRef("game_id"))
    times = {name: Subquery(row.values(name)) for name in HEADINGS}
    wishes = Wish.objects.filter(user__in=list(user_ids)).annotate(**times).order_by("-id")
    return list(wishes.values_list("user_id", "game_id", "created_at", *times))
