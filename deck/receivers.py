from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver
from django.urls import reverse

from catalog.models import Game
from catalog.signals import pre_merge, relabelled
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from deck.access import copies_of
from deck.leasing import line_up, recount_leases
from deck.models import LeaseSeat, Offer
from deck.quotes import COPIES
from deck.stock.merging import move_stock
from deck.stock.offers import show_in_catalog


@receiver(pre_merge)
def move_leases(kept: Game, other: Game, **kwargs: Any) -> None:
    """An order keeps its quoted title and price, and a lease the time that it has left."""
    with_both = other.leases.filter(user__in=kept.leases.values("user"))
    member_ids = sorted(set(with_both.values_list("user", flat=True)))
    other.order_lines.update(game=kept)
    other.leases.update(game=kept)
    for member_id in member_ids:
        line_up(member_id, kept.pk)
    other.cart_lines.exclude(user__in=kept.cart_lines.values("user")).update(game=kept)
    for seat in other.lease_seats.all():
        _move_seat(seat, kept)
    recount_leases(kept.pk)
    move_stock(kept, other)


def _move_seat(seat: LeaseSeat, kept: Game) -> None:
    """Its owner may have given out seats of both games, which then take the next free numbers."""
    given = list(kept.lease_seats.filter(owner=seat.owner_id))
    free = [n for n in (seat.number, *COPIES[1:]) if all(n != each.number for each in given)]
    if free and not (seat.holder_id and any(each.holder_id == seat.holder_id for each in given)):
        LeaseSeat.objects.filter(pk=seat.pk).update(game=kept, number=free[0])
        if seat.holder_id and free[0] > copies_of(seat.owner, kept):
            news = f"Your seat in {kept.title} is on hold, as two entries for it have become one."
            notify([seat.holder_id], Subject.LEASE, news, reverse("leased_game", args=[kept.pk]))


@receiver(relabelled)
def follow_platforms(game_ids: Sequence[int], **kwargs: Any) -> None:
    """A game keeps the ids of the platforms on which it is in stock."""
    stocked = Offer.objects.filter(game__pk__among=game_ids).values_list("game", flat=True)
    show_in_catalog(set(stocked))
