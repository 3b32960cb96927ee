"""Tells a friend why they no longer have a seat, by the bell and on the leased game's page."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.web.gone import Gone, remember
from deck.models import Lease, LeaseSeat

TAKEN_BACK = "Your friend has taken back your seat in this game."
GIVEN_BACK = "You have given back your seat in this game."
LEASE_ENDED = "The lease that your seat was part of has ended."


def remember_lost(seats: Iterable[LeaseSeat], why: str) -> None:
    for seat in seats:
        if seat.holder_id:
            gone = Gone(why, reverse("deck"), "Go to My Deck")
            remember(reverse("leased_game", args=[seat.game_id]), gone, [seat.holder_id])


def end(seats: QuerySet[LeaseSeat]) -> None:
    """Delete seats whose lease ends before its time, as after a refund."""
    held = seats.exclude(holder=None).select_related("game")
    for seat in held:
        news = f"You no longer have a seat in {seat.game.title}, as its lease has ended."
        notify([seat.holder_id], Subject.LEASE, news, seat.game.get_absolute_url())
    remember_lost(held, LEASE_ENDED)
    seats.delete()


def end_those_given_by(owner: User) -> None:
    """For a deleted account. A seat in a lease that ran out long ago is no news to its holder."""
    leases = Lease.objects.standing().filter(user=owner, usable_until__gt=timezone.now())
    enough = leases.filter(game=OuterRef("game"), line__copies__gte=OuterRef("number"))
    end(owner.seats_given.filter(Exists(enough)))
