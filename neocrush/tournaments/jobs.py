"""Check-in reminders before a tournament, and prizes after it. `director.py` runs the rounds."""

from django.contrib.humanize.templatetags.humanize import ordinal
from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.notifications.bell import notify, wanting
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.shop.models import Shop
from crosshoc_site.foundation.web.http import absolute
from neocrush.clubs.services import feed
from neocrush.matches.models import Seat
from neocrush.rewards.models import Trophy
from neocrush.rewards.prizes import PODIUM, award
from neocrush.tournaments.director import give_places
from neocrush.tournaments.models import CHECK_IN_LASTS, Status, Tournament

MAIL = """Check-in for {name} is open until {start:%H:%M} UTC, when it starts.
Only those who have checked in will play:

{url}

You can turn these reminders off at {choices}
"""


def remind_of_check_ins() -> None:
    waiting = Tournament.objects.filter(status=Status.WAITING, is_reminded=False)
    jobs.for_each(waiting.filter(starts_at__lte=timezone.now() + CHECK_IN_LASTS), _remind)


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
    recipients = User.objects.filter(pk__in=wanting(Subject.CHECK_IN_MAIL, absent))
    for user in recipients.exclude(email=""):
        send_mail(
            f"Check in now for {name}",
            f"{body.rstrip()}\n\n{Shop.read().signature}",
            None,
            [user.email],
        )


def reward_tournaments() -> None:
    """One whose podium has a result held for its pace waits for the staff."""
    finished = Tournament.objects.filter(status=Status.COMPLETED, is_rewarded=False)
    jobs.for_each(finished, _reward_tournament)


def _reward_tournament(tournament: Tournament) -> None:
    give_places(tournament)
    podium = list(tournament.entrants.filter(place__lte=PODIUM).order_by("user"))
    seats = Seat.objects.filter(is_held=True, user__in=[entrant.user_id for entrant in podium])
    if seats.filter(game__pairing__tournament=tournament, game__status=Status.COMPLETED).exists():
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
                    news = f"came {trophy.title}."
                    feed.post_news(tournament.club, entrant.user_id, news, trophy.url)
