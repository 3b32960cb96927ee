from functools import partial

from django.db import transaction
from django.dispatch import receiver

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.accounts.signals import guest_signed_in
from crosshoc_site.foundation.background import scheduler
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.realtime.signals import attendance_changed, outage_ended
from neocrush.chat.signals import member_blocked
from neocrush.matches import clock
from neocrush.matches import services as matches
from neocrush.matches.announcements import LOBBY
from neocrush.matches.signals import game_finished
from neocrush.play import audience, settle
from neocrush.ranked.services import stats
from neocrush.rewards import prizes
from neocrush.solo.services import guests
from neocrush.tournaments.arena import guests as arena_guests


@receiver(guest_signed_in)
def hand_over_play(guest: User, member: User, **kwargs: object) -> None:
    """The games come before the figures: their lock keeps one from being counted meanwhile."""
    arena_guests.hand_over(guest, member)
    matches.hand_over(guest, member)
    stats.hand_over(guest, member)
    guests.hand_over(guest, member)
    prizes.hand_over(guest, member)


@receiver(attendance_changed)
def announce_watchers(places: set[str], **kwargs: object) -> None:
    audience.announce_counts(places)


@receiver([attendance_changed, member_blocked])
def redraw_lobby(**kwargs: object) -> None:
    rooms.changed(LOBBY)


@receiver(outage_ended)
def cancel_interrupted_contests(**kwargs: object) -> None:
    clock.cancel_interrupted_contests()


@receiver(game_finished)
def settle_soon(**kwargs: object) -> None:
    transaction.on_commit(partial(scheduler.hurry, settle.settle_finished_games))
