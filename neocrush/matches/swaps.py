"""Recording swaps: the one path by which a score changes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from uuid import UUID

from django.conf import settings
from django.db import transaction

from crosshoc_site.foundation.database.bulk import write_at_once
from crosshoc_site.foundation.web.refusals import BadInput, NotFound, Refusal, TooMany, WrongState
from neocrush.engine import player as engine
from neocrush.engine import turns
from neocrush.engine.board import Cell
from neocrush.matches import bot_pace, clock, duelling, game_cache, plies, seat_state, turn_taking
from neocrush.matches.announcements import announce_scores
from neocrush.matches.locking import NO_SUCH_GAME, own_seat
from neocrush.matches.models import Match, Move, Seat, Status
from neocrush.matches.schemas import MoveOut, PlayOut, as_play, move_out, play_out, shows_boards


@dataclass(frozen=True)
class SwapRequest:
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
    """Judge and store any number of swaps in one transaction, and answer each.

    The games are locked first, so a swap is either in a game's result or refused.
    """
    with transaction.atomic():
        batch = _Batch(game_cache.lock_games({request.game_id for request in requests}))
        answers = [batch.attempt(request) for request in requests]
        batch.store()
    return answers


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
    if move.seat.game.turn or move.seat.game.is_duel:
        ply = next(islice(plies.own_plies(move.seat), move.seq - 1, None))
        return move_out(move.seat, ply.outcome, move.seat.ends_at, **ply.of_duel)
    outcome = engine.play(seat_state.player_after(move.seat, move.seq - 1), move.swap)
    return move_out(move.seat, outcome, move.seat.ends_at)


def _bad_seq(seat: Seat, problem: str) -> Refusal:
    return WrongState(f"{problem} Your next seq is {seat.seq + 1}.", code="bad_seq")


def _check(before: engine.Player, swap: engine.Swap) -> None:
    if settings.RATE_LIMITS and before.is_too_fast(swap.at_ms):
        raise TooMany("That is more than four swaps a second.", code="too_fast")
    if objection := before.objection(swap.source, swap.target):
        raise BadInput(objection, code="bad_swap")


def _take_turn(seat: Seat, request: SwapRequest) -> MoveOut:
    """Stored at once, because the next swap in the batch is judged by replaying this one."""
    game = seat.game
    state, at_ms = turn_taking.state_at(game, request.arrived_at)
    if state.is_over or list(game.seats.all())[state.current] != seat:
        raise WrongState("It is not your turn.", code="not_your_turn")
    before, swap = state.mover, engine.Swap(request.source, request.target, at_ms)
    _check(before, swap)
    state, outcome = turns.play_turn(state, swap)
    Move.objects.create(seat=seat, seq=request.seq, **swap._asdict())
    turn_taking.store(game, state, len(outcome.steps))
    announce_scores(game, [play_out(seat, before, swap, outcome)])
    clock.carry_on(game)
    return move_out(seat, outcome, seat.ends_at)


def _wind_clock(seat: Seat, before: engine.Player, after: engine.Player, now: datetime) -> None:
    if after.ending:
        seat.ending, seat.ends_at = after.ending, now
    elif seat.ends_at:
        added = timedelta(milliseconds=after.added_ms - before.added_ms)
        seat.ends_at = max(seat.ends_at + added, now)


class _Batch:
    def __init__(self, games: dict[UUID, Match]) -> None:
        self._games = games
        self._players: dict[Seat, engine.Player] = {}
        self._moves: list[tuple[int, ...]] = []
        self._plays: defaultdict[Match, list[PlayOut]] = defaultdict(list)

    def attempt(self, request: SwapRequest) -> MoveOut | Refusal:
        try:
            seat = self._seat_for(request)
            return _take_turn(seat, request) if seat.game.turn else self._play(seat, request)
        except Refusal as refusal:
            return refusal

    def _seat_for(self, request: SwapRequest) -> Seat:
        if not (game := self._games.get(request.game_id)):
            raise NotFound(NO_SUCH_GAME)
        bot = next((seat for seat in game.seated if seat.pk == request.bot_seat), None)
        seat = bot or own_seat(game, request.user_id)
        if 1 <= request.seq <= seat.seq and game.status != Status.PAUSED:
            raise AlreadyRecorded("That swap is recorded already.")
        if game.status != Status.ACTIVE or not seat.is_playing_at(request.arrived_at):
            raise WrongState("Your clock is not running.", code="not_playing")
        if request.seq != seat.seq + 1:
            raise _bad_seq(seat, "That swap is out of order.")
        return seat

    def _play(self, seat: Seat, request: SwapRequest) -> MoveOut:
        before = self._players.get(seat) or seat_state.player_after(seat, seat.seq)
        # Two processes' clocks may differ a little, and the log must not run backwards.
        at_ms = max(seat.game.play_ms(request.arrived_at), before.last_swap_ms)
        duel = seat.game.duel
        swap = engine.Swap(request.source, request.target, duel.time_for(at_ms) if duel else at_ms)
        _check(before, swap)
        duel = duel and duelling.admit(seat, duel, swap)
        outcome = engine.play(before, swap)
        self._players[seat] = outcome.player
        self._moves.append((seat.pk, request.seq, *swap))
        seat_state.copy_to(seat, outcome.player)
        _wind_clock(seat, before, outcome.player, request.arrived_at)
        bot_pace.plan_next_move(seat, request.arrived_at, len(outcome.steps))
        of_duel = duelling.strike(seat, duel, outcome) if duel else {}
        move = move_out(seat, outcome, seat.ends_at, **of_duel)
        if shows_boards(seat.game):
            self._plays[seat.game].append(as_play(move, seat, before, swap))
        return move

    def store(self) -> None:
        if not self._moves:
            return
        games = {seat.game for seat in self._players}
        due = {game: clock.end_is_due(game) for game in games}
        for game, due_at in due.items():
            game.version, game.due_at = game.version + 1, due_at or game.due_at
            announce_scores(game, self._plays[game])
        seat_state.remember_on_commit(self._players)
        columns = [*seat_state.COLUMNS, "ends_at", "ending", "bot_moves_at"]
        of_duels = ["stored_duel"] if any(game.stored_duel for game in games) else []
        write_at_once(
            (Move, ["seat", "seq", *engine.Swap._fields], self._moves),
            (Seat, list(self._players), columns),
            (Match, list(games), ["version", "due_at", *of_duels]),
        )
        for game in (game for game, due_at in due.items() if not due_at):
            clock.finish(game)
