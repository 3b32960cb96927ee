"""The explanation on a leased game's page for a friend who no longer has a seat in it."""

from collections.abc import Iterable

from django.urls import reverse

from crosshoc_site.foundation.web.gone import Gone, remember
from deck.models import LeaseSeat

TAKEN_BACK = "Your friend has taken back your seat in this game."
GIVEN_BACK = "You have given back your seat in this game."
LEASE_ENDED = "The lease that your seat was part of has ended."


def remember_lost(seats: Iterable[LeaseSeat], why: str) -> None:
    for seat in seats:
        if seat.holder_id:
            gone = Gone(why, reverse("deck"), "Go to My Deck")
            remember(reverse("leased_game", args=[seat.game_id]), gone, [seat.holder_id])
