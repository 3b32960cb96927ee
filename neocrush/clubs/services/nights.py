"""Game nights, which come round again by themselves."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.refusals import BadInput
from neocrush.clubs.access import Access, one
from neocrush.clubs.models import NIGHT_LASTS, GameNight
from neocrush.clubs.services import feed

REMINDED_BEFORE = timedelta(minutes=15)


def schedule(access: Access, title: str, starts_at: datetime, every_weeks: int) -> None:
    """It keeps to the clock of the zone that `starts_at` is in, through changes of summer time."""
    organiser = access.organiser()
    if starts_at <= timezone.now():
        raise BadInput.in_field("startsAt", "That time has passed.")
    zone = str(starts_at.tzinfo)
    access.club.nights.create(title=title, next_at=starts_at, every_weeks=every_weeks, zone=zone)
    feed.report(access.club, organiser.pk, f"scheduled {title}.")


def _coming(access: Access, night_id: int) -> GameNight:
    return one(access.club.nights.exclude(next_at=None), night_id, "game night")


def call_off(access: Access, night_id: int) -> None:
    access.organiser()
    night = _coming(access, night_id)
    coming = night.replies.filter(occasion=F("night__next_at")).values_list("user", flat=True)
    club, news = access.club, f"{night.title} is called off."
    notify(coming, Subject.CLUB, f"{club.name}: {news}", club.get_absolute_url())
    feed.report(club, None, news)
    night.replies.filter(occasion__gt=timezone.now()).delete()
    night.next_at = None
    night.save()


def come(access: Access, night_id: int) -> None:
    user, night = access.member().user, _coming(access, night_id)
    if night.next_at:
        night.replies.get_or_create(user=user, occasion=night.next_at)


def stay_away(access: Access, night_id: int) -> None:
    user, night = access.member().user, _coming(access, night_id)
    night.replies.filter(user=user, occasion=F("night__next_at")).delete()


def advance_nights() -> None:
    soon = GameNight.objects.filter(next_at__lte=timezone.now() + REMINDED_BEFORE)
    jobs.for_each(soon.values_list("pk", flat=True), _advance)


@transaction.atomic
def _advance(night_id: int) -> None:
    night, now = GameNight.objects.select_for_update(no_key=True).get(pk=night_id), timezone.now()
    while night.next_at and night.next_at + NIGHT_LASTS <= now:
        local = night.next_at.astimezone(ZoneInfo(night.zone))
        night.next_at = local + timedelta(weeks=night.every_weeks) if night.every_weeks else None
        night.is_reminded = False
    if night.next_at and night.next_at <= now + REMINDED_BEFORE and not night.is_reminded:
        night.is_reminded = True
        feed.tell_members(
            night.club, f"{night.title} is about to begin.", night.club.get_absolute_url()
        )
    night.save()
    rooms.changed(night.club.room)
