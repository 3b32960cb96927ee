"""Monthly seasons: a table for each division, and promotion and relegation at the end."""

import math
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from crosshoc_site.foundation.web.refusals import NotFound
from neocrush.ranked.models import Division, PlayerStats, Season, SeasonEntry

GAMES_TO_RISE = 5
MOVING_SHARE = 0.2


def month_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date().replace(day=1)


def end_of(month: date) -> datetime:
    return datetime.combine((month + timedelta(days=31)).replace(day=1), time(), UTC)


def named(month: str) -> Season:
    """By a name such as "2026-11". Without one it is this month's, whether or not it has games."""
    now = month_of(timezone.now())
    known = {f"{each.month:%Y-%m}": each for each in [Season(month=now), *archive()]}
    if not (season := known.get(month or f"{now:%Y-%m}")):
        raise NotFound("There was no such season.")
    return season


def archive() -> QuerySet[Season]:
    return Season.objects.filter(month__lte=month_of(timezone.now())).order_by("-month")


def entry_for(stats: PlayerStats) -> SeasonEntry:
    season, _ = Season.objects.get_or_create(month=month_of(timezone.now()))
    return season.entries.get_or_create(user_id=stats.pk, defaults={"division": stats.division})[0]


def _entries(season: Season) -> QuerySet[SeasonEntry]:
    return SeasonEntry.objects.filter(season=season.pk).select_related("user")


def table(season: Season, division: int) -> list[SeasonEntry]:
    """In an open season, each entry gets the place and movement that it would have if it ended."""
    entries = _entries(season).filter(division=division)
    if season.closed_at:
        return list(entries.exclude(place=None).order_by("place"))
    active = entries.filter(games__gt=0, user__is_banned=False)
    listed = list(active.order_by("-points", "-rating", "id"))
    rising = math.ceil(len(listed) * MOVING_SHARE) if division < Division.DIAMOND else 0
    falling = math.floor(len(listed) * MOVING_SHARE) if division > Division.BRONZE else 0
    for place, entry in enumerate(listed, 1):
        rises = place <= rising and entry.games >= GAMES_TO_RISE
        entry.place, entry.movement = place, rises - (place > len(listed) - falling)
    return listed
