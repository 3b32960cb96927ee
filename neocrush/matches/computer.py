"""Computer opponents: seating them, and making their moves when they fall due."""

from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import NotFound, WrongState
from neocrush.engine import bots
from neocrush.engine.board import parse_board
from neocrush.matches import seating
from neocrush.matches.bot_pace import dice_for
from neocrush.matches.choices import Status
from neocrush.matches.locking import changing
from neocrush.matches.models import Match, Seat
from neocrush.matches.swaps import SwapRequest, record_swaps

MOVES_A_ROUND = 100
# Less than a bot's shortest pause, so that the job sees each move coming.
LOOKS_AHEAD = timedelta(milliseconds=900)


def add_bot(game_id: UUID, host: User, strength: str) -> Match:
    with changing(game_id) as game:
        seating.check_host(game, host)
        if game.is_contest or game.invitees.exists():
            raise WrongState("This room's seats are spoken for.")
        return seating.take_seat(game, Seat(bot=strength))


def remove_bot(game_id: UUID, host: User, seat_id: int) -> Match:
    with changing(game_id) as game:
        seating.check_host(game, host)
        if not (seat := next((s for s in game.seats.all() if s.bot and s.pk == seat_id), None)):
            raise NotFound("No bot has that seat.")
        return seating.vacate(game, seat)


def move_due_bots() -> datetime | None:
    """Return when the next is due.

    Moves are chosen with no lock held. If two processes choose one, its `seq` settles it.
    """
    now = timezone.now()
    near = Seat.objects.filter(bot_moves_at__lte=now + LOOKS_AHEAD, game__status=Status.ACTIVE)
    near = near.exclude(ends_at__lte=now).order_by("bot_moves_at")
    times = list(near.values_list("bot_moves_at", flat=True)[: MOVES_A_ROUND + 1])
    if count := sum(bool(at and at <= now) for at in times[:MOVES_A_ROUND]):
        due = near.filter(bot_moves_at__lte=now).select_related("game")[:count]
        record_swaps([_next_swap(seat) for seat in due])
    return times[count] if count < len(times) else None


def _next_swap(seat: Seat) -> SwapRequest:
    board = parse_board(seat.board or [])
    now, duel = timezone.now(), seat.game.duel
    stance = duel.stance(seat.place, seat.game.play_ms(now)) if duel else None
    swap = bots.choose(board, bots.STRENGTHS[seat.bot], dice_for(seat, "choice"), stance)
    return SwapRequest(seat.game_id, None, seat.seq + 1, *swap, now, bot_seat=seat.pk)
