"""Games in play, kept in memory from one swap to the next.

A copy is read again unless the locked row has its version, so any process may change any game.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Collection, Iterable
from functools import partial
from uuid import UUID

from django.db import connection, transaction

from crosshoc_site.foundation.database.rows import copy_fields, read_rows
from neocrush.matches.models import Match, Seat, Status

KEPT_FOR_SECONDS = 30

_kept: OrderedDict[UUID, tuple[Match, float]] = OrderedDict()
_lock = threading.Lock()


def lock_games(game_ids: Collection[UUID]) -> dict[UUID, Match]:
    """With their seats. They are the caller's to change, and are kept again only if it commits.

    One that is over takes no swap, and is not locked. Counting it holds its lock for long, and one
    late swap would keep the whole batch waiting.
    """
    lock = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    unfinished = f"AND due_at IS NOT NULL ORDER BY id {lock}"
    rows = read_rows(Match, "id", game_ids, "id, version, due_at", unfinished)
    locked = {row.pk: (row.version, row.due_at) for row in rows}
    with _lock:
        taken = {pk: _kept.pop(pk)[0] for pk in locked if pk in _kept}
    games = {pk: game for pk, game in taken.items() if (game.version, game.due_at) == locked[pk]}
    games |= _brought_up_to_date({pk: taken[pk] for pk in taken.keys() - games.keys()})
    if missing := set(game_ids) - games.keys():
        loaded = Match.objects.with_seats().filter(pk__in=missing)
        games |= {game.pk: game for game in loaded if game.pk in locked or game.is_over}
    transaction.on_commit(partial(_keep, games.values()))
    return games


def _brought_up_to_date(games: dict[UUID, Match]) -> dict[UUID, Match]:
    """With rivals on two processes this is every other swap, and far quicker than a new load."""
    for row in read_rows(Match, "id", games):
        copy_fields(row, games[row.pk])
    seats = {seat.pk: seat for game in games.values() for seat in game.seated}
    rows = read_rows(Seat, "game", games)
    if seats.keys() != {row.pk for row in rows}:
        return {}
    for seat in rows:
        copy_fields(seat, seats[seat.pk])
    return games


def _keep(games: Iterable[Match]) -> None:
    now = time.monotonic()
    with _lock:
        _kept.update((game.pk, (game, now)) for game in games if game.status == Status.ACTIVE)
        while _kept and next(iter(_kept.values()))[1] < now - KEPT_FOR_SECONDS:
            _kept.popitem(last=False)
