"""Starts games, ends them when their clocks run out, and closes idle ones.

A deadline is stored in `Match.due_at`, so it holds with nobody connected and across restarts. A
function that takes a game needs it locked, and loaded `with_seats()`.
"""

from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.realtime import rooms
from neocrush.engine import player as engine
from neocrush.engine import results, turns
from neocrush.engine.duel import Duel
from neocrush.matches import bot_pace, contests, duelling, seat_state, turn_taking
from neocrush.matches.announcements import announce_game, announce_scores
from neocrush.matches.choices import (
    PEOPLE,
    PLAYED_TO_THE_END,
    Bot,
    Cancellation,
    Ending,
    Mode,
    Status,
)
from neocrush.matches.models import IS_CONTEST, Match, Seat
from neocrush.matches.score_schemas import ranked
from neocrush.matches.signals import game_finished

COUNTDOWN = timedelta(seconds=3)
# Time for a swap that arrived at the last moment to reach the database.
GRACE = timedelta(milliseconds=500)
ROOM_LASTS = timedelta(hours=2)
PAUSE_LASTS = timedelta(days=7)
UNTIMED_IDLES_FOR = timedelta(days=90)


def save(game: Match) -> None:
    game.version += 1
    game.save()


def count_down(game: Match, lasting: timedelta = COUNTDOWN) -> None:
    game.starts_at = game.due_at = timezone.now() + lasting


def end_is_due(game: Match) -> datetime | None:
    """When an attack lands, or the turn or the last clock runs out. None if the game can end."""
    playing = [seat for seat in game.seated if not seat.ending]
    # A bot may have the last turn, and is owed it.
    present = [s for s in game.seated if s.ending == Ending.MOVES] if game.turn else []
    if not playing or all(seat.bot for seat in playing + present) or contests.is_decided(game):
        return None
    if game.turn:
        return game.moment_at(game.turn["endsMs"]) + GRACE
    ends = [seat.ends_at for seat in playing if seat.ends_at]
    last = max(ends) + GRACE if ends else timezone.now() + UNTIMED_IDLES_FOR
    if game.stored_duel:
        last = min(last, duelling.landing_is_due(game, GRACE) or last)
    return min(last, contests.first_move_due(game) or last)


def carry_on(game: Match) -> None:
    """Save a game in play after a change that may have ended it."""
    game.due_at = end_is_due(game)
    if not game.due_at:
        finish(game)
        return
    save(game)
    if game.turn:
        announce_game(game, "state")


def begin(game: Match, starts_at: datetime) -> None:
    game.status, game.starts_at = Status.ACTIVE, starts_at
    if game.mode == Mode.TURNS:
        turn_taking.store(game, turns.begin_turns(game.seed, len(game.seats.all())))
    else:
        _deal(game, starts_at)
    game.due_at = end_is_due(game)
    save(game)
    announce_game(game, "state")


def _deal(game: Match, starts_at: datetime) -> None:
    # A duel's players differ only in the gems to come.
    player = engine.begin(game.setup)
    if game.is_duel:
        game.keep_duel(Duel(1000 * (game.time_limit or 0)))
    for seat in game.seats.all():
        seat_state.copy_to(seat, player)
        if game.time_limit:
            seat.ends_at = starts_at + timedelta(seconds=game.time_limit)
        bot_pace.plan_next_move(seat, starts_at)
        seat.save()


def cancel(game: Match, reason: str = "") -> None:
    game.status, game.due_at, game.cancelled_for = Status.CANCELLED, None, reason
    game.finished_at = game.finished_at or timezone.now()
    game.needs_settling = reason == Cancellation.NO_SHOW
    game.seats.update(is_in_rated_game=False, bot_moves_at=None)
    save(game)
    announce_game(game, "finished")
    for invitee_id in game.invitees.values_list("pk", flat=True):
        rooms.changed(rooms.own_room(invitee_id))


def finish(game: Match) -> None:
    """Fix the result. What follows from it is left to settling, which announces it."""
    seats, now = list(game.seats.all()), game.paused_at or timezone.now()
    if reason := contests.reason_to_cancel(game, now):
        cancel(game, reason)
        return
    for seat in contests.quitters(game) if game.is_contest else ():
        seat.ending, seat.ends_at = Ending.RESIGNED, min(seat.ends_at or now, now)
    for seat in seats:
        _close(game, seat, now)
    _mark_winners(game)
    game.status, game.due_at, game.paused_at = Status.COMPLETED, None, None
    game.finished_at = max(seat.ends_at for seat in seats if seat.ends_at)
    game.needs_settling = True
    save(game)
    game_finished.send(Match)


def _close(game: Match, seat: Seat, now: datetime) -> None:
    seat.bot_moves_at, seat.is_in_rated_game = None, False
    if not seat.ending:
        has_run_out = seat.ends_at is not None and seat.ends_at <= now
        seat.ending = Ending.TIME if has_run_out else Ending.DECLARED
        seat.ends_at = seat.ends_at if has_run_out else now
    if seat.ending in PLAYED_TO_THE_END and not game.is_duel:
        seat.perfect_bonus = results.perfect_bonus(
            seat.running_score, legal_moves=seat.legal_moves, swaps=seat.seq
        )
    has_stake = game.is_contest or not seat.as_guest
    counts = game.for_leaderboards or game.is_contest
    could_count = counts and has_stake and seat.ending != Ending.RESIGNED
    if settings.RATE_LIMITS and seat.ends_at and could_count:
        seat.is_held = results.is_past_pace(seat.legal_moves, game.play_ms(seat.ends_at))
    seat.save()


def _mark_winners(game: Match) -> None:
    places = ranked(game)
    winners = [seat for rank, seat in places if rank == 1]
    beaten = {seat.bot or PEOPLE for rank, seat in places if rank > 1}
    if beaten and len({seat.team or -seat.pk for seat in winners}) == 1:
        for seat in winners:
            seat.beat = max(beaten, key=[*Bot.values, PEOPLE].index)
            seat.save(update_fields=["beat"])


def catch_up(game: Match, now: datetime) -> None:
    """Do whatever has fallen due, which after an outage may be both the start and the end."""
    while game.due_at and game.due_at <= now:
        if game.turn:
            turn_taking.store(game, turn_taking.state_at(game, now - GRACE)[0])
            carry_on(game)
        elif land_due_attacks(game, now):
            carry_on(game)
            announce_scores(game)
        elif game.status == Status.ACTIVE or (game.paused_at and not game.time_limit):
            finish(game)
        elif game.status == Status.WAITING and game.starts_at:
            _start(game, game.starts_at, now)
        else:
            cancel(game)


def land_due_attacks(game: Match, now: datetime) -> bool:
    """Return whether any landed. The game and its seats are left for the caller to save."""
    due_at, has_landed = game.due_at, False
    while due_at and due_at <= now and due_at == duelling.landing_is_due(game, GRACE):
        duelling.land_next(game)
        due_at, has_landed = end_is_due(game), True
    return has_landed


def _start(game: Match, due: datetime, now: datetime) -> None:
    """With something at stake, the clock starts only once the board can be seen."""
    if not game.is_contest:
        begin(game, due)
    elif contests.is_out_of_reach(now):
        count_down(game, contests.TIME_TO_ARRIVE)
        save(game)
        announce_game(game, "room")
    else:
        begin(game, now)


def cancel_interrupted_contests() -> None:
    """Finishing would do the same, but their players should not have to play on for nothing."""
    running = Match.objects.filter(IS_CONTEST, due_at__isnull=False)
    jobs.for_each(running.values_list("pk", flat=True), _cancel_if_interrupted)


@transaction.atomic
def _cancel_if_interrupted(game_id: UUID) -> None:
    game = Match.objects.locked().with_seats().get(pk=game_id)
    if not game.is_over and contests.lost_to_outage(game, timezone.now()):
        cancel(game, Cancellation.OUTAGE)
