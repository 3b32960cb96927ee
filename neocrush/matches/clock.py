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
from neocrush.engine.board import format_board
from neocrush.matches.announcements import announce_game
from neocrush.matches.models import Ending, Game, Seat, Status

COUNTDOWN = timedelta(seconds=3)
# Time for a swap that arrived at the last moment to reach the database.
GRACE = timedelta(milliseconds=500)
ROOM_LASTS = timedelta(hours=2)
PAUSE_LASTS = timedelta(days=7)


def save(game: Game) -> None:
    game.version += 1
    game.save()


def end_is_due(game: Game) -> datetime | None:
    """When the last running clock will have run out, or None if nobody is playing."""
    ends = [seat.ends_at for seat in game.seats.all() if seat.ends_at and not seat.ending]
    return max(ends) + GRACE if ends else None


def begin(game: Game, starts_at: datetime) -> None:
    board = format_board(engine.begin(game.setup).board)
    for seat in game.seats.all():
        seat.board, seat.ends_at = board, starts_at + timedelta(seconds=game.time_limit)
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
    seats = list(game.seats.all())
    for seat in seats:
        _close(game, seat)
    game.status, game.due_at, game.paused_at = Status.COMPLETED, None, None
    game.finished_at = max(seat.ends_at for seat in seats if seat.ends_at)
    game.needs_settling = True
    save(game)


def _close(game: Game, seat: Seat) -> None:
    if not seat.ending:
        seat.ending = Ending.TIME
        seat.perfect_bonus = results.perfect_bonus(
            seat.running_score, legal_moves=seat.legal_moves, swaps=seat.seq
        )
    if settings.RATE_LIMITS and seat.ends_at and seat.ending != Ending.RESIGNED:
        seat.is_held = results.is_past_pace(seat.legal_moves, game.play_ms(seat.ends_at))
    seat.save()


def catch_up(game: Game, now: datetime) -> None:
    """Do whatever has fallen due, which after an outage may be both the start and the end."""
    while game.due_at and game.due_at <= now:
        if game.status == Status.ACTIVE:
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
