"""Head starts that even the odds in a casual battle. They count only for its places."""

from statistics import mean

from neocrush.matches.choices import PLAIN_MODES, Ending, Status
from neocrush.matches.models import SEAT_SCORE, Match, Seat

GAMES_AVERAGED = 10
# Points a minute, at most, for somebody who has finished no game. The easy bot averages that.
NEWCOMERS_PACE = 800
ROUNDED_TO = 50


def pace_of(user_id: int) -> float | None:
    """Points a minute in the player's latest games that they played to the end."""
    seats = Seat.objects.filter(
        user=user_id,
        ending=Ending.TIME,
        legal_moves__gt=0,
        game__status=Status.COMPLETED,
        game__mode__in=PLAIN_MODES,
    )
    latest = seats.order_by("-pk").values_list(SEAT_SCORE, "game__time_limit")[:GAMES_AVERAGED]
    return mean(60 * score / seconds for score, seconds in latest) if latest else None


def even(game: Match) -> None:
    """Each person is given what they would be expected to end behind the strongest one."""
    people = Seat.objects.filter(game=game).exclude(user=None)
    known = {seat: pace_of(seat.user_id or 0) for seat in people}
    weakest = min([NEWCOMERS_PACE, *filter(None, known.values())])
    paces = {seat: pace or weakest for seat, pace in known.items()}
    for seat, pace in paces.items():
        gap = (max(paces.values()) - pace) * (game.time_limit or 0) / 60
        seat.head_start = ROUNDED_TO * round(gap / ROUNDED_TO)
    Seat.objects.bulk_update(paces, ["head_start"])
