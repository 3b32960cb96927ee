"""Replays the swaps on a seat's board. A ply is one swap, with the state before and after it."""

from collections.abc import Iterator

from neocrush.engine import player as engine
from neocrush.matches import turn_taking
from neocrush.matches.models import Mode, Seat
from neocrush.matches.turn_taking import Ply


def plies_of(seat: Seat) -> Iterator[Ply]:
    """In a turn-based game, these include the other players' swaps."""
    if seat.game.mode == Mode.TURNS:
        yield from turn_taking.replay(seat.game)[1]
        return
    before = engine.begin(seat.game.setup)
    for swap in seat.swaps():
        outcome = engine.play(before, swap)
        yield Ply(seat, before, swap, outcome)
        before = outcome.player


def own_plies(seat: Seat) -> Iterator[Ply]:
    return (ply for ply in plies_of(seat) if ply.seat == seat)
