"""Replays the swaps on a seat's board. A ply is one swap, with the state before and after it."""

from collections.abc import Iterator

from neocrush.engine import player as engine
from neocrush.matches import duel_replays, turn_taking
from neocrush.matches.choices import Mode
from neocrush.matches.duel_schemas import struck
from neocrush.matches.models import Seat
from neocrush.matches.turn_taking import Ply


def plies_of(seat: Seat) -> Iterator[Ply]:
    """In a turn-based game, these include the other players' swaps."""
    if seat.game.mode == Mode.TURNS:
        yield from turn_taking.replay(seat.game)[1]
        return
    if seat.game.stored_duel:
        yield from _duel_plies(seat)
        return
    before = engine.begin(seat.game.setup)
    for swap in seat.swaps():
        outcome = engine.play(before, swap)
        yield Ply(seat, before, swap, outcome)
        before = outcome.player


def _duel_plies(seat: Seat) -> Iterator[Ply]:
    seat_ids = [each.pk for each in seat.game.seated]
    for event in duel_replays.replay(seat.game).events:
        if (blow := event.blow) and seat_ids[event.place] == seat.pk:
            done = struck(duel_replays.shown_after(event, seat_ids), event.place, blow.strike)
            yield Ply(seat, blow.before, blow.swap, blow.outcome, blow.stance, done)


def own_plies(seat: Seat) -> Iterator[Ply]:
    return (ply for ply in plies_of(seat) if ply.seat == seat)
