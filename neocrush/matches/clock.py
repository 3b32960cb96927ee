"""What time does to a game: it begins, its clocks run out, an idle one is closed.

Deadlines are rows, not timers, so they hold with nobody connected and across restarts. A function
that takes a game needs it locked, with its seats.
"""

from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from crosshoc_site.common import jobs
from neocrush.engine import player as engine
from neocrush.engine import results
from neocrush.matches import bot_pace, progress
from neocrush.matches.announcements import announce_game
from neocrush.matches.models import PLAYED_TO_THE_END, Ending, Game, Seat, Status

COUNTDOWN = timedelta(seconds=3)
# Time for a swap that arrived at the last moment to reach the database.
GRACE = timedelta(milliseconds=500)
ROOM_LASTS = timedelta(hours=2)
PAUSE_LASTS = timedelta(days=7)
UNTIMED_IDLES_FOR = timedelta(days=90)


def save(game: Game) -> None:
    game.version += 1
    game.save()


def count_down(game: Game) -> None:
    game.starts_at = game.due_at = timezone.now() + COUNTDOWN


def end_is_due(game: Game) -> datetime | None:
    """When the last running clock will have run out, or None if no person is playing."""
    playing = [seat for seat in game.seats.all() if not seat.ending]
    if all(seat.bot for seat in playing):
        return None
    ends = [seat.ends_at for seat in playing if seat.ends_at]
    return max(ends) + GRACE if ends else timezone.now() + UNTIMED_IDLES_FOR


def begin(game: Game, starts_at: datetime) -> None:
    player = engine.begin(game.setup)
    for seat in game.seats.all():
        progress.copy_to(seat, player)
        if game.time_limit:
            seat.ends_at = starts_at + timedelta(seconds=game.time_limit)
        bot_pace.plan_next_move(seat, starts_at)
        seat.save()
    game.status, game.starts_at, game.due_at = Status.ACTIVE, starts_at, end_is_due(game)
    save(game)
    announce_game(game, "state")


def cancel(game: Game) -> None:
    game.status, game.due_at, game.finished_at = Status.CANCELLED, None, timezone.now()
    save(game)
    announce_game(game, "finished")


def finish(game: Game) -> None:
    """Fix the result. What follows from it is left to settling, which announces it."""
    seats, now = list(game.seats.all()), game.paused_at or timezone.now()
    for seat in seats:
        _close(game, seat, now)
    game.status, game.due_at, game.paused_at = Status.COMPLETED, None, None
    game.finished_at = max(seat.ends_at for seat in seats if seat.ends_at)
    game.needs_settling = True
    save(game)


def _close(game: Game, seat: Seat, now: datetime) -> None:
    seat.bot_moves_at = None
    if not seat.ending:
        has_run_out = seat.ends_at is not None and seat.ends_at <= now
        seat.ending = Ending.TIME if has_run_out else Ending.DECLARED
        seat.ends_at = seat.ends_at if has_run_out else now
    if seat.ending in PLAYED_TO_THE_END:
        seat.perfect_bonus = results.perfect_bonus(
            seat.running_score, legal_moves=seat.legal_moves, swaps=seat.seq
        )
    could_count = game.for_leaderboards and not seat.as_guest and seat.ending != Ending.RESIGNED
    if settings.RATE_LIMITS and seat.ends_at and could_count:
        seat.is_held = results.is_past_pace(seat.legal_moves, game.play_ms(seat.ends_at))
    seat.save()


def catch_up(game: Game, now: datetime) -> None:
    """Do whatever has fallen due, which after an outage may be both the start and the end."""
    while game.due_at and game.due_at <= now:
        if game.status == Status.ACTIVE or (game.paused_at and not game.time_limit):
            finish(game)
        elif game.status == Status.WAITING and game.starts_at:
            begin(game, game.starts_at)
        else:
            cancel(game)


def advance_due_games() -> None:
    due = Game.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    jobs.for_each(due.values_list("pk", flat=True), _advance)


@transaction.atomic
def _advance(game_id: UUID) -> None:
    catch_up(Game.objects.locked().with_seats().get(pk=game_id), timezone.now())
