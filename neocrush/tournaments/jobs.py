"""Telling those who have signed up that check-in is open, by the bell and by mail."""

from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.notifications.bell import notify, wanting
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.http import absolute
from neocrush.tournaments.models import CHECK_IN_LASTS, Status, Tournament

MAIL = """Check-in for {name} is open until {start:%H:%M} UTC, when it starts.
Only those who have checked in will play:

{url}

You can turn these reminders off at {choices}
"""


def remind_of_check_ins() -> None:
    opened = Tournament.objects.filter(
        status=Status.WAITING, is_reminded=False, starts_at__lte=timezone.now() + CHECK_IN_LASTS
    )
    jobs.for_each(opened, _remind)


@transaction.atomic
def _remind(tournament: Tournament) -> None:
    if not Tournament.objects.filter(pk=tournament.pk, is_reminded=False).update(is_reminded=True):
        return
    rooms.changed(tournament.room)
    absent = list(tournament.entrants.filter(is_checked_in=False).values_list("user", flat=True))
    name, url = " ".join(tournament.name.split()), tournament.get_absolute_url()
    notify(absent, Subject.TOURNAMENT, f"Check in now for {name}.", url)
    links = {"url": absolute(url), "choices": absolute("/notifications")}
    body = MAIL.format(name=name, start=tournament.starts_at, **links)
    for user in User.objects.filter(pk__in=wanting(Subject.CHECK_IN_MAIL, absent)).exclude(
        email=""
    ):
        send_mail(f"Check in now for {name}", body, None, [user.email])
