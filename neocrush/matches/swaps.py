"""Recording swaps: the one path by which a score changes."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.conf import settings

from crosshoc_site.foundation.web.refusals import BadInput, NotFound, Refusal, TooMany, WrongState
from neocrush.engine import player as engine
from neocrush.engine import turns
from neocrush.engine.board import Cell, format_board
from neocrush.matches import bot_pace, clock, duelling, plies, seat_state, turn_taking
from neocrush.matches.announcements import announce_scores
from neocrush.matches.batch_changes import Batch, changing_all
from neocrush.matches.choices import Status
from neocrush.matches.duel_schemas import NOT_A_DUEL
from neocrush.matches.locking import NO_SUCH_GAME, own_seat
from neocrush.matches.models import Match, Move, Seat
from neocrush.matches.move_schemas import MoveOut, move_out, play_out, played
from neocrush.matches.score_schemas import shows_boards


class SwapRequest(NamedTuple):
    game_id: UUID
    user_id: int | None
    seq: int
    source: Cell
    target: Cell
    arrived_at: datetime
    bot_seat: int | None = None


class AlreadyRecorded(WrongState):
    """Answer with `repeat_answer`, which may replay a whole game and so takes no lock."""


def record_swaps(requests: Sequence[SwapRequest]) -> list[MoveOut | Refusal]:
    """Judge and store any number of swaps in one transaction, and answer each."""
    with changing_all({request.game_id for request in requests}) as batch:
        return [_attempt(batch, request) for request in requests]


def record_swap(request: SwapRequest) -> MoveOut:
    [answer] = record_swaps([request])
    if isinstance(answer, AlreadyRecorded):
        return repeat_answer(request)
    if isinstance(answer, Refusal):
        raise answer
    return answer


def repeat_answer(request: SwapRequest) -> MoveOut:
    move = Move.objects.select_related("seat__game").get(
        seat__game=request.game_id, seat__user=request.user_id, seq=request.seq
    )
    if (move.source, move.target) != (request.source, request.target):
        raise _bad_seq(move.seat, f"Swap {request.seq} was a different one.")
    seat, game = move.seat, move.seat.game
    if game.turn or game.is_duel:
        ply = next(islice(plies.own_plies(seat), move.seq - 1, None))
        return move_out(game, seat, ply.outcome, played(ply.outcome, ply.of_duel))
    outcome = engine.play(seat_state.player_after(seat, move.seq - 1), move.swap)
    return move_out(game, seat, outcome, played(outcome))


def _attempt(batch: Batch, request: SwapRequest) -> MoveOut | Refusal:
    try:
        if not (game := batch.games.get(request.game_id)):
            raise NotFound(NO_SUCH_GAME)
        seat = _seat_for(game, request)
        return _take_turn(game, seat, request) if game.turn else _play(batch, game, seat, request)
    except Refusal as refusal:
        return refusal


def _seat_for(game: Match, request: SwapRequest) -> Seat:
    bot = request.bot_seat and next((s for s in game.seated if s.id == request.bot_seat), None)
    seat = bot or own_seat(game, request.user_id)
    if 1 <= request.seq <= seat.seq and game.status != Status.PAUSED:
        raise AlreadyRecorded("That swap is recorded already.")
    if game.status != Status.ACTIVE or not seat.is_playing_at(request.arrived_at):
        raise WrongState("Your clock is not running.", code="not_playing")
    if request.seq != seat.seq + 1:
        raise _bad_seq(seat, "That swap is out of order.")
    return seat


def _bad_seq(seat: Seat, problem: str) -> Refusal:
    return WrongState(f"{problem} Your next seq is {seat.seq + 1}.", code="bad_seq")


def _check(before: engine.Player, swap: engine.Swap) -> None:
    if before.is_too_fast(swap.at_ms) and settings.RATE_LIMITS:
        raise TooMany("That is more than four swaps a second.", code="too_fast")
    if objection := before.objection(swap.source, swap.target):
        raise BadInput(objection, code="bad_swap")


def _take_turn(game: Match, seat: Seat, request: SwapRequest) -> MoveOut:
    """Stored at once, because the next swap in the batch is judged by replaying this one."""
    state, at_ms = turn_taking.state_at(game, request.arrived_at)
    if state.is_over or game.seated[state.current] != seat:
        raise WrongState("It is not your turn.", code="not_your_turn")
    before, swap = state.mover, engine.Swap(request.source, request.target, at_ms)
    _check(before, swap)
    state, outcome = turns.play_turn(state, swap)
    Move.objects.create(seat=seat, seq=request.seq, **swap._asdict())
    turn_taking.store(game, state, len(outcome.steps))
    done = played(outcome)
    announce_scores(game, [play_out(seat.id, format_board(before.board), swap, done)])
    clock.carry_on(game)
    return move_out(game, seat, outcome, done)


def _play(batch: Batch, game: Match, seat: Seat, request: SwapRequest) -> MoveOut:
    before, duel = seat_state.player_after(seat, seat.seq), game.duel
    # Two processes' clocks may differ a little, and the log must not run backwards.
    at_ms = max(game.play_ms(request.arrived_at), before.last_swap_ms)
    swap = engine.Swap(request.source, request.target, duel.time_for(at_ms) if duel else at_ms)
    _check(before, swap)
    duel = duel and duelling.admit(seat, duel, swap)
    outcome = engine.play(before, swap)
    board_before, seat.known_player = seat.board or [], outcome.player
    seat_state.copy_to(seat, outcome.player)
    _wind_clock(seat, before, outcome.player, request.arrived_at)
    bot_pace.plan_next_move(seat, request.arrived_at, len(outcome.steps))
    done = played(outcome, duelling.strike(seat, duel, outcome) if duel else NOT_A_DUEL)
    plays = [play_out(seat.id, board_before, swap, done)] if shows_boards(game) else []
    batch.add_move(seat, swap)
    batch.add_change(game, *plays)
    return move_out(game, seat, outcome, done)


def _wind_clock(seat: Seat, before: engine.Player, after: engine.Player, now: datetime) -> None:
    if ending := after.ending:
        seat.ending, seat.ends_at = ending, now
    elif seat.ends_at and (added_ms := after.added_ms - before.added_ms):
        seat.ends_at = max(seat.ends_at + timedelta(milliseconds=added_ms), now)
