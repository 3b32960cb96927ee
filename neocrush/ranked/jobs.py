"""Closes a season when its month has ended, and then gives its trophies."""

from datetime import timedelta

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from neocrush.ranked.models import Division, PlayerStats, Season, SeasonEntry
from neocrush.ranked.services import seasons
from neocrush.rewards.models import Trophy
from neocrush.rewards.prizes import PODIUM, award

# Time for a game that was rated just before midnight to have been committed.
CLOSES_AFTER = timedelta(minutes=1)


def close_ended_seasons() -> None:
    month = seasons.month_of(timezone.now() - CLOSES_AFTER)
    ended = Season.objects.filter(closed_at=None, month__lt=month)
    jobs.for_each(ended.order_by("month"), _close)


@transaction.atomic
def _close(season: Season) -> None:
    if not Season.objects.filter(pk=season.pk, closed_at=None).update(closed_at=timezone.now()):
        return
    entries = [entry for division in Division for entry in seasons.table(season, division)]
    SeasonEntry.objects.bulk_update(entries, ["place", "movement"], batch_size=500)
    for entry in sorted(entries, key=lambda entry: entry.user_id):
        if entry.movement:
            moved = {"division": entry.division + entry.movement}
            PlayerStats.objects.filter(pk=entry.user_id).update(**moved)
            SeasonEntry.objects.filter(user=entry.user_id, season__gt=season.pk).update(**moved)


def reward_seasons() -> None:
    jobs.for_each(Season.objects.filter(is_rewarded=False).exclude(closed_at=None), _reward_season)


@transaction.atomic
def _reward_season(season: Season) -> None:
    if not Season.objects.filter(pk=season.pk, is_rewarded=False).update(is_rewarded=True):
        return
    url = reverse("neocrush:season", query={"month": f"{season.month:%Y-%m}"})
    qualified = season.entries.filter(games__gte=seasons.GAMES_TO_RISE)
    for entry in qualified.exclude(place=None).order_by("user"):
        trophy = Trophy(user=entry.user, key=f"season.{season.pk}", url=url)
        if entry.place and entry.place <= PODIUM:
            trophy.place = entry.place
            trophy.title = f"{ordinal(entry.place)} in {entry.get_division_display()}, {season}"
            trophy.credit_cents = season.champion_credit_cents if entry.place == 1 else 0
        elif entry.movement > 0:
            trophy.title = f"Promoted to {Division(entry.division + 1).label}, {season}"
        if trophy.title:
            award(trophy)
