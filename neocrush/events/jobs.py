"""Gives an event's trophies and prize once it has ended."""

from datetime import timedelta

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db import transaction
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from neocrush.events.models import Event
from neocrush.events.services import leaders
from neocrush.rewards.models import Trophy
from neocrush.rewards.prizes import PODIUM, award

# Time for a game that ended at the last moment to have been committed.
REWARDED_AFTER = timedelta(minutes=1)


def reward_ended_events() -> None:
    ended = Event.objects.filter(is_rewarded=False, ends_at__lte=timezone.now() - REWARDED_AFTER)
    jobs.for_each(ended, _reward)


@transaction.atomic
def _reward(event: Event) -> None:
    """Those who share first place share the credit."""
    if not Event.objects.filter(pk=event.pk, is_rewarded=False).update(is_rewarded=True):
        return
    podium = [place for place in leaders(event) if place.rank <= PODIUM]
    winners = sum(place.rank == 1 for place in podium)
    for place in sorted(podium, key=lambda place: place.user.pk):
        trophy = Trophy(user=place.user, key=f"event.{event.pk}", place=place.rank)
        trophy.title = f"{ordinal(place.rank)} in {event.title}"
        trophy.url = event.get_absolute_url()
        trophy.credit_cents = event.prize_cents // winners if place.rank == 1 else 0
        award(trophy)
