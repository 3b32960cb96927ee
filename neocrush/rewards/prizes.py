"""Trophies, and the store credit that staff put up with some. Each is given exactly once."""

from collections.abc import Callable

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db import transaction
from django.urls import reverse

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from deck import credit
from neocrush.clubs.services import feed
from neocrush.matches.models import Seat
from neocrush.matches.models import Status as GameStatus
from neocrush.ranked.models import Division, Season
from neocrush.ranked.services.seasons import GAMES_TO_RISE
from neocrush.rewards.models import Trophy
from neocrush.tournaments.director import give_places
from neocrush.tournaments.models import Status, Tournament

PODIUM = 3

AFTER_AWARD: list[Callable[[User], object]] = []
"""Features join this in `ready()`."""


@transaction.atomic
def award(trophy: Trophy) -> None:
    if trophy.user.is_banned or trophy.user.trophies.filter(key=trophy.key).exists():
        return
    trophy.save()
    if trophy.credit_cents:
        key = f"{trophy.key}:{trophy.user_id}"
        credit.grant(trophy.user, trophy.credit_cents, trophy.title, key=key)
    notify([trophy.user_id], Subject.UNLOCK, f"A trophy for you: {trophy.title}", trophy.url)
    for listener in AFTER_AWARD:
        listener(trophy.user)


def reward_tournaments() -> None:
    """One whose podium has a result held for its pace waits for the staff."""
    finished = Tournament.objects.filter(status=Status.COMPLETED, is_rewarded=False)
    jobs.for_each(finished, _reward_tournament)


def _reward_tournament(tournament: Tournament) -> None:
    give_places(tournament)
    podium = list(tournament.entrants.filter(place__lte=PODIUM).order_by("user"))
    seats = Seat.objects.filter(
        game__pairing__tournament=tournament, user__in=[entrant.user_id for entrant in podium]
    )
    if seats.filter(is_held=True, game__status=GameStatus.COMPLETED).exists():
        return
    with transaction.atomic():
        if Tournament.objects.filter(pk=tournament.pk, is_rewarded=False).update(is_rewarded=True):
            for entrant in podium:
                trophy = Trophy(user=entrant.user, key=tournament.room, place=entrant.place)
                trophy.title = f"{ordinal(entrant.place)} in {tournament.name}"
                trophy.url = tournament.get_absolute_url()
                trophy.credit_cents = tournament.prize_cents if entrant.place == 1 else 0
                award(trophy)
                if tournament.club:
                    feed.report(
                        tournament.club, entrant.user_id, f"came {trophy.title}.", trophy.url
                    )


def reward_seasons() -> None:
    jobs.for_each(Season.objects.filter(is_rewarded=False).exclude(closed_at=None), _reward_season)


@transaction.atomic
def _reward_season(season: Season) -> None:
    if not Season.objects.filter(pk=season.pk, is_rewarded=False).update(is_rewarded=True):
        return
    url = reverse("neocrush:season", query={"month": f"{season.month:%Y-%m}"})
    for entry in (
        season.entries.filter(games__gte=GAMES_TO_RISE).exclude(place=None).order_by("user")
    ):
        trophy = Trophy(user=entry.user, key=f"season.{season.pk}", url=url)
        if entry.place and entry.place <= PODIUM:
            trophy.place = entry.place
            trophy.title = f"{ordinal(entry.place)} in {entry.get_division_display()}, {season}"
            trophy.credit_cents = season.champion_credit_cents if entry.place == 1 else 0
        elif entry.movement > 0:
            trophy.title = f"Promoted to {Division(entry.division + 1).label}, {season}"
        if trophy.title:
            award(trophy)
