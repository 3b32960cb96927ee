"""Adds up finished games (points, gems, wins and so on) for achievements, hunts and goals."""

from django.db import models
from django.db.models import Count, Max, Q, QuerySet, Sum

from neocrush.matches.choices import (
    DEFAULT_SECONDS,
    PEOPLE,
    PLAYED_TO_THE_END,
    SET_MODES,
    Bot,
    Ending,
    GameType,
    Mode,
    Status,
)
from neocrush.matches.models import SEAT_SCORE, Seat


class Measure(models.TextChoices):
    """Those that add up from game to game, which organisers may set a target for."""

    GAMES = "games", "games played to the end"
    POINTS = "points", "points"
    GEMS = "gems", "gems matched"
    COMBOS = "combos", "combos"
    POWER_UPS = "power_ups", "power gems set off"
    WINS = "wins", "wins against people"
    PERFECT = "perfect", "perfect games"
    DAILIES = "dailies", "daily challenges"


_TOTALS = {
    "games": Count("pk", filter=Q(ending__in=PLAYED_TO_THE_END) | ~Q(beat="")),
    "points": Sum(SEAT_SCORE),
    "gems": Sum("gems_matched"),
    "combos": Sum("combos_created"),
    "power_ups": Sum("power_ups_used"),
    "wins": Count("pk", filter=Q(beat=PEOPLE)),
    "perfect": Count("pk", filter=Q(perfect_bonus__gt=0)),
    "dailies": Count("pk", filter=Q(game__mode=Mode.DAILY, game__for_leaderboards=True)),
    "best": Max(SEAT_SCORE, filter=Q(game__time_limit__lte=DEFAULT_SECONDS, game__hints=False)),
    "hard_bots": Count("pk", filter=Q(beat=Bot.HARD)),
    "tournament_games": Count("pk", filter=Q(game__game_type=GameType.TOURNAMENT)),
}


def counted_seats() -> QuerySet[Seat]:
    """Finished play on dealt boards, unless it was resigned or is held for its pace."""
    seats = Seat.objects.filter(game__status=Status.COMPLETED, is_held=False, legal_moves__gt=0)
    return seats.exclude(ending=Ending.RESIGNED).exclude(game__mode__in=SET_MODES)


def tally(seats: QuerySet[Seat]) -> dict[str, int]:
    return {name: int(total or 0) for name, total in seats.aggregate(**_TOTALS).items()}
