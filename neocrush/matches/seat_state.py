"""A seat's state in the engine, rebuilt from its stored moves."""

from dataclasses import asdict
from typing import Any

from neocrush.engine import player as engine
from neocrush.engine.board import format_board
from neocrush.matches.models import Seat


def player_after(seat: Seat, seq: int) -> engine.Player:
    """Return the seat's state after its first `seq` swaps."""
    # Moves are only ever added, so any earlier state is a valid place to replay from.
    player = seat.known_player
    if player is None or player.seq > seq:
        player = engine.begin(seat.setup)
    if player.seq == seq:
        return player
    missing = seat.moves.filter(seq__gt=player.seq, seq__lte=seq).order_by("seq")
    return engine.replay(player, (move.swap for move in missing))


def copy_to(seat: Seat, player: engine.Player) -> None:
    vars(seat).update(seat_columns(player))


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
