from contextlib import suppress

from django.dispatch import receiver
from django.urls import reverse

from crosshoc_site.foundation.web.gone import Gone, remember
from crosshoc_site.foundation.web.refusals import WrongState
from neocrush.clubs.models import Club, Membership
from neocrush.clubs.services.clubs import readers_of
from neocrush.clubs.signals import club_closing, member_leaving
from neocrush.tournaments import services
from neocrush.tournaments.director import changing


@receiver(club_closing)
def call_off_championships(club: Club, **kwargs: object) -> None:
    readers, onward = readers_of(club), (reverse("neocrush:tournaments"), "See other tournaments")
    gone = Gone("This tournament went with its club, which has closed.", *onward)
    for championship in club.tournaments.order_by("pk"):
        remember(championship.get_absolute_url(), gone, readers)
        if not championship.is_over:
            with changing(championship.pk) as locked:
                services.call_off(locked)


@receiver(member_leaving)
def withdraw_from_championships(membership: Membership, **kwargs: object) -> None:
    entered = membership.club.tournaments.filter(finished_at=None, entrants__user=membership.user)
    for championship in entered.order_by("pk"):
        with suppress(WrongState):
            services.leave(championship.pk, membership.user)
