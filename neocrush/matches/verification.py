"""Checking that a stored result follows from the seed and the moves."""

from collections.abc import Iterator

from neocrush.engine import player as engine
from neocrush.engine import results
from neocrush.matches.models import Ending, Game, Seat
from neocrush.matches.progress import seat_columns


def discrepancies(game: Game) -> list[str]:
    return [f"{seat.name}: {fault}" for seat in game.seats.all() for fault in _faults(game, seat)]


def _faults(game: Game, seat: Seat) -> Iterator[str]:
    player = engine.begin(game.setup)
    for move in seat.moves.order_by("seq"):
        if not player.last_swap_ms <= move.at_ms < game.time_limit * 1000 + player.extra_ms:
            yield f"swap {move.seq} is timed outside the player's clock"
        player = engine.play(player, move.swap).player
    bonus = results.perfect_bonus(player.score, legal_moves=player.legal_moves, swaps=player.seq)
    expected = seat_columns(player) | {"perfect_bonus": bonus if seat.ending == Ending.TIME else 0}
    for column, value in expected.items():
        if getattr(seat, column) != value:
            yield f"{column} is stored as {getattr(seat, column)}, but the replay gives {value}"
