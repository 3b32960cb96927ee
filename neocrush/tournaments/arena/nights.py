"""Opens a game night's arena each time that the night comes round."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from neocrush.clubs.models import GameNight
from neocrush.matches.choices import DEFAULT_SECONDS, SPEED_SECONDS, Mode
from neocrush.tournaments import director
from neocrush.tournaments.models import MAX_ENTRANTS, Arena, Format, Tournament

# Time to set the projector up, and for people to arrive.
OPENS_BEFORE = timedelta(hours=1)


def open_arenas() -> None:
    soon = GameNight.objects.filter(next_at__lte=timezone.now() + OPENS_BEFORE)
    jobs.for_each(soon.exclude(arena_minutes=None).values_list("pk", flat=True), _open)


@transaction.atomic
def _open(night_id: int) -> None:
    night = GameNight.objects.select_for_update(no_key=True).get(pk=night_id)
    if not (night.next_at and night.arena_minutes) or night.arena:
        return
    # A site that was down all evening starts nothing afterwards.
    until_start = night.next_at - timezone.now()
    if not -timedelta(minutes=night.arena_minutes) < until_start <= OPENS_BEFORE:
        return
    tournament = Tournament(
        name=night.title,
        club=night.club,
        format=Format.ARENA,
        starts_at=night.next_at,
        max_players=MAX_ENTRANTS,
        mode=Mode.DUEL if night.has_duels else Mode.BATTLE,
        time_limit=DEFAULT_SECONDS if night.has_duels else SPEED_SECONDS,
    )
    director.save(tournament)
    Arena.objects.create(
        tournament=tournament,
        minutes=night.arena_minutes,
        allows_guests=night.allows_guests,
        has_teams=night.has_teams,
        night=night,
        occasion=night.next_at,
    )
