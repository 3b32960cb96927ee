"""A seat's state in the engine, rebuilt from its stored moves and cached between swaps."""

import threading
import time
from collections import OrderedDict
from dataclasses import asdict
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction

from neocrush.engine import player as engine
from neocrush.engine.board import format_board
from neocrush.matches.models import Seat

REMEMBERED_FOR_SECONDS = 120

# Moves are only ever added, so any committed state is a valid place to replay from.
_remembered: OrderedDict[tuple[UUID, int], tuple[engine.Player, float]] = OrderedDict()
_lock = threading.Lock()


def player_after(seat: Seat, seq: int) -> engine.Player:
    """Return the seat's state after its first `seq` swaps."""
    player, _ = _remembered.get((seat.game_id, seat.pk), (None, 0))
    if player is None or player.seq > seq:
        player = engine.begin(seat.setup)
    if player.seq == seq:
        return player
    missing = seat.moves.filter(seq__gt=player.seq, seq__lte=seq).order_by("seq")
    return engine.replay(player, (move.swap for move in missing))


def remember_on_commit(players: dict[Seat, engine.Player]) -> None:
    transaction.on_commit(partial(_remember, players))


def _remember(players: dict[Seat, engine.Player]) -> None:
    now = time.monotonic()
    with _lock:
        for seat, player in players.items():
            _remembered[seat.game_id, seat.pk] = player, now
            _remembered.move_to_end((seat.game_id, seat.pk))
        while _remembered and next(iter(_remembered.values()))[1] < now - REMEMBERED_FOR_SECONDS:
            _remembered.popitem(last=False)


def copy_to(seat: Seat, player: engine.Player) -> None:
    for column, value in seat_columns(player).items():
        setattr(seat, column, value)


def seat_columns(player: engine.Player) -> dict[str, Any]:
    """The part of a player's state that a seat keeps a copy of."""
    fight = player.fight
    return {
        "board": format_board(player.board),
        "seq": player.seq,
        "running_score": player.score,
        "legal_moves": player.legal_moves,
        "gems_matched": player.gems_matched,
        "combos_created": player.combos_created,
        "power_ups_used": player.power_ups_used,
        "doubled_moves": player.doubled_moves,
        "tally": player.tally,
        "stored_fight": fight and asdict(fight) | {"locked": list(fight.locked)},
    }


COLUMNS = list(seat_columns(engine.Player(engine.Setup(""), board=())))
