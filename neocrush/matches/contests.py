"""Rules for no-shows and outages in a contest, which is a rated game or a tournament's."""

from datetime import datetime, timedelta

from crosshoc_site.foundation.realtime import outages
from neocrush.matches.choices import Cancellation, Ending
from neocrush.matches.models import Match, Seat

FIRST_MOVE_WITHIN = timedelta(seconds=30)
TOLERATED_OUTAGE = timedelta(seconds=10)
TIME_TO_ARRIVE = timedelta(seconds=5)


def absentees(game: Match) -> list[Seat]:
    return [seat for seat in game.seated if not seat.seq]


def is_decided(game: Match) -> bool:
    is_for_two = game.is_contest or game.is_duel
    return is_for_two and any(seat.ending == Ending.RESIGNED for seat in game.seated)


def first_move_due(game: Match) -> datetime | None:
    if game.is_contest and game.starts_at and absentees(game):
        return game.starts_at + FIRST_MOVE_WITHIN
    return None


def lost_to_outage(game: Match, now: datetime) -> bool:
    if not (game.is_contest and game.starts_at):
        return False
    last_clock = max((seat.ends_at for seat in game.seats.all() if seat.ends_at), default=now)
    return outages.time_lost(game.starts_at, last_clock, now) > TOLERATED_OUTAGE


def is_out_of_reach(now: datetime) -> bool:
    """Whether players may still be waiting for the page of a game that is due to start."""
    return bool(outages.time_slow(now - TIME_TO_ARRIVE, now))


def _kept_away(game: Match) -> bool:
    """Whether somebody's never moving may be the site's fault. Resigning is their own doing."""
    if not (game.starts_at and (due := first_move_due(game))) or is_decided(game):
        return False
    return outages.time_slow(game.starts_at, due) > TOLERATED_OUTAGE


def reason_to_cancel(game: Match, now: datetime) -> str:
    if lost_to_outage(game, now) or _kept_away(game):
        return Cancellation.OUTAGE
    return Cancellation.NO_SHOW if game.rated and absentees(game) else ""


def quitters(game: Match) -> list[Seat]:
    """Whoever left, or else whoever never moved. A rival who still had time is not to blame."""
    resigned = [seat for seat in game.seats.all() if seat.ending == Ending.RESIGNED]
    return resigned or absentees(game)
