"""Deletes guests who have not come back, and rooms whose game never started."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.gone import ANYONE, Gone, remember
from neocrush.matches.choices import Cancellation, GameType, Status
from neocrush.matches.models import Match

# Twice as long as a session lasts, which is all that leads back to a guest.
GUESTS_KEPT_FOR = timedelta(days=28)
ROOMS_KEPT_FOR = timedelta(days=7)
AT_ONCE = 500


@transaction.atomic
def forget_guests() -> None:
    """Their games go too. Those of an arena are their rivals' as well, so these keep a nickname."""
    long_ago = timezone.now() - GUESTS_KEPT_FOR
    guests = User.objects.filter(is_guest=True, is_active=True, date_joined__lt=long_ago)
    gone = guests.exclude(seats__game__created_at__gte=long_ago)
    gone = gone.exclude(entrances__tournament__created_at__gte=long_ago)
    chosen = list(gone.select_for_update(skip_locked=True).values_list("pk", flat=True)[:AT_ONCE])
    Match.objects.filter(seats__user__in=chosen).exclude(game_type=GameType.TOURNAMENT).delete()
    User.objects.filter(pk__in=chosen, seats=None).delete()
    User.objects.filter(pk__in=chosen).update(is_active=False)


@transaction.atomic
def forget_empty_rooms() -> None:
    """Rooms that never started. A tournament's or a guild's are part of its record."""
    never_started = Match.objects.filter(
        game_type=GameType.MULTIPLAYER,
        status=Status.CANCELLED,
        starts_at=None,
        team_names=[],
        created_at__lt=timezone.now() - ROOMS_KEPT_FOR,
    )
    rooms = list(never_started.prefetch_related("seats", "invitees")[:AT_ONCE])
    for room in rooms:
        people = [seat.user_id for seat in room.seats.all() if seat.user_id]
        people += [invitee.pk for invitee in room.invitees.all()]
        remember(room.get_absolute_url(), called_off(room), people if room.private else ANYONE)
    Match.objects.filter(pk__in=[room.pk for room in rooms]).delete()


def called_off(game: Match) -> Gone:
    why = dict(Cancellation.choices).get(game.cancelled_for, "This game was called off.")
    return Gone(why, reverse("neocrush:lobby"), "Find a game in the lobby")
