"""Games in play, kept in memory from one swap to the next, with their seats' state in the engine.

A copy is read again unless the locked row has its version, so any process may change any game.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Collection, Iterable
from functools import partial
from uuid import UUID

from django.db import connection, transaction

from crosshoc_site.foundation.database.rows import copy_fields, read_column, read_rows
from neocrush.matches.models import Match, Seat

KEPT_FOR_SECONDS = 120

_kept: OrderedDict[UUID, tuple[Match, float]] = OrderedDict()
_lock = threading.Lock()


def lock_games(game_ids: Collection[UUID]) -> dict[UUID, Match]:
    """With their seats. They are the caller's to change, and are kept again only if it commits.

    One that is over takes no swap, and is not locked. Counting it holds its lock for long, and one
    late swap would keep the whole batch waiting.
    """
    if not game_ids:
        return {}
    lock = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    unfinished = f"AND due_at IS NOT NULL ORDER BY id {lock}"
    versions = read_column(Match, game_ids, "version", unfinished)
    with _lock:
        taken = [kept[0] for pk in versions if (kept := _kept.pop(pk, None))]
    games = {game.id: game for game in taken if game.version == versions[game.id]}
    if len(games) < len(taken):
        games |= _brought_up_to_date({g.id: g for g in taken if g.id not in games})
    if len(games) < len(game_ids):
        for game in Match.objects.with_seats().filter(pk__in=set(game_ids) - games.keys()):
            if game.id in versions or game.is_over:
                games[game.id], game.fixed_seats = game, game.seated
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
        if seat.user_id != (kept := seats[seat.pk]).user_id:
            vars(kept).pop("face", None)
        copy_fields(seat, kept)
    return games


def _keep(games: Iterable[Match]) -> None:
    now = time.monotonic()
    with _lock:
        _kept.update((game.id, (game, now)) for game in games if game.due_at)
        while _kept and next(iter(_kept.values()))[1] < now - KEPT_FOR_SECONDS:
            _kept.popitem(last=False)
