"""The stretches of time that `section=new` and `range` stand for. Both ends are included."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from django.db.models import Q

from catalog.models import Badge, Game, Precision

NEW_FOR_DAYS = 90


def _last(days: int, today: date) -> tuple[date, date]:
    return today - timedelta(days), today


def _week(day: date) -> tuple[date, date]:
    monday = day - timedelta(day.weekday())
    return monday, monday + timedelta(6)


def _came_out(days: int, today: date) -> Q:
    return Q(release_key__range=_last(days, today), is_unreleased=False)


def new_releases(today: date) -> Q:
    return _came_out(NEW_FOR_DAYS, today) | Q(badge=Badge.NEW)


def is_new(game: Game, today: date) -> bool:
    first, last = _last(NEW_FOR_DAYS, today)
    return first <= game.release_key <= last or game.badge == Badge.NEW


def released_in(name: str, month: date, day: int | None, today: date) -> Q:
    if name == "30d":
        return _came_out(30, today)
    if name == "calendar":
        last = month + relativedelta(day=31)
        if day:
            # Its ends are the wrong way round for a day that the month does not have.
            that_day = month + timedelta(day - 1), month + relativedelta(day=day)
            return Q(release_key__range=that_day, release_precision=Precision.DAY)
        return Q(
            release_key__range=(month, last), release_precision__in=[Precision.DAY, Precision.MONTH]
        )
    week = _week(today + timedelta(7 if name == "next" else 0))
    return Q(release_key__range=week, release_precision=Precision.DAY)


def released_between(first_year: int | None, last_year: int | None) -> Q:
    """An undated game is stored as released on the first day there is."""
    first = max(date(first_year or 1, 1, 1), date.min + timedelta(1))
    return Q(release_key__range=(first, date(last_year or 9999, 12, 31)))
