"""Turn-based games. Their moves are few, so the state is replayed from them at every swap."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from neocrush.engine import turns as rules
from neocrush.engine.board import format_board
from neocrush.engine.duel import Stance
from neocrush.engine.player import Outcome, Player, Swap
from neocrush.engine.turns import Turns
from neocrush.matches import bot_pace, seat_state
from neocrush.matches.announcements import call_to_turn
from neocrush.matches.choices import Ending
from neocrush.matches.duel_schemas import NOT_A_DUEL, OfDuel
from neocrush.matches.models import Match, Move, Seat


class Ply(NamedTuple):
    seat: Seat
    before: Player
    swap: Swap
    outcome: Outcome
    stance: Stance | None = None
    of_duel: OfDuel = NOT_A_DUEL


def _events(game: Match) -> Iterator[tuple[int, int, Swap | None]]:
    """Each swap and each leaving, as its time, its seat's place, and the swap if it is one."""
    seats = list(game.seats.all())
    places = {seat.pk: place for place, seat in enumerate(seats)}
    for move in Move.objects.filter(seat__in=places):
        yield move.at_ms, places[move.seat_id], move.swap
    for place, seat in enumerate(seats):
        if seat.ends_at and seat.ending in (Ending.RESIGNED, Ending.DECLARED):
            yield game.play_ms(seat.ends_at), place, None


def replay(game: Match) -> tuple[Turns, list[Ply]]:
    """A swap out of turn is left out, so that verifying finds it missing."""
    seats, plies = list(game.seats.all()), []
    turns = rules.begin_turns(game.seed, len(seats))
    for at_ms, place, swap in sorted(_events(game), key=lambda event: (event[0], not event[2])):
        turns = rules.run_clock(turns, at_ms)
        if turns.is_over:
            break
        if swap is None and not turns.has_forfeited(place):
            forfeits = seats[place].ending == Ending.RESIGNED
            turns = rules.leave(turns, place, at_ms, forfeits=forfeits)
        elif swap and place == turns.current:
            before, (turns, outcome) = turns.mover, rules.play_turn(turns, swap)
            plies.append(Ply(seats[place], before, swap, outcome))
    return rules.run_clock(turns, game.turn["nowMs"] if game.turn else 0), plies


def state_at(game: Match, moment: datetime) -> tuple[Turns, int]:
    """How the game stands then, and the time to give to whatever happens next."""
    turns, _ = replay(game)
    at_ms = max(game.play_ms(moment), turns.now_ms + 1)
    return rules.run_clock(turns, at_ms), at_ms


def leave(game: Match, seat: Seat, ending: Ending, now: datetime) -> None:
    (turns, at_ms), place = state_at(game, now), list(game.seats.all()).index(seat)
    if not _ending(turns, place):
        seat.ending, seat.ends_at = ending, game.moment_at(at_ms)
        turns = rules.leave(turns, place, at_ms, forfeits=ending == Ending.RESIGNED)
    store(game, turns)


def store(game: Match, turns: Turns, steps: int = 0) -> None:
    """Save the seats, and set the game's `turn`. The game itself is left for the caller to save."""
    seats, now = list(game.seats.all()), game.moment_at(turns.now_ms)
    for place, seat in enumerate(seats):
        seat_state.copy_to(seat, turns.players[place])
        seat.board, seat.bot_moves_at = format_board(turns.mover.board), None
        if not seat.ending and (ending := _ending(turns, place)):
            seat.ending, seat.ends_at = ending, now
        if place == turns.current:
            bot_pace.plan_next_move(seat, now, steps)
        seat.save()
    mover = seats[turns.current]
    if not turns.is_over and mover.pk != (game.turn or {}).get("seatId"):
        call_to_turn(mover)
    game.turn = {
        "seatId": mover.pk,
        "number": rules.TURNS_EACH - turns.turns_left[turns.current] + 1,
        "isExtraMove": turns.extra_move_earned,
        "endsMs": turns.ends_ms,
        "nowMs": turns.now_ms,
    }


def _ending(turns: Turns, place: int) -> str:
    if turns.has_forfeited(place):
        return Ending.RESIGNED
    if not turns.turns_left[place]:
        return Ending.MOVES
    return Ending.DECLARED if turns.is_over else ""
