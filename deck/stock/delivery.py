"""Shows a member the unit of their own seat, while they may play."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q

from crosshoc_site.foundation.accounts.models import User
from deck.models import Lease, LeaseSeat, Loan, Offer


@dataclass(frozen=True, repr=False)
class Delivery:
    offer: Offer
    # None while staff have yet to find or reset a unit for the seat.
    text: str | None


def deliveries_to(user: User, game_id: int) -> list[Delivery]:
    """More than one only for a member who has a lease and also a friend's seat."""
    owner, seat = OuterRef("owner"), OuterRef("seat")
    held = LeaseSeat.objects.filter(holder=user, game=game_id, owner=owner, number=seat)
    leases = Lease.objects.filter(user=owner, line__offer=OuterRef("offer"), line__copies__gte=seat)
    loans = Loan.objects.filter(offer__game=game_id).select_related("offer", "unit")
    loans = loans.filter(Q(owner=user, seat=1) | Exists(held), Exists(leases.standing().active()))
    return [Delivery(loan.offer, _show(loan, user)) for loan in loans.order_by("seat", "id")]


def _show(loan: Loan, user: User) -> str | None:
    if not loan.unit:
        return None
    # Of two who held the seat one after the other, this lets only the first see the unit.
    unseen = Loan.objects.filter(pk=loan.pk, unit=loan.unit, shown_to=None)
    return loan.unit.text if loan.shown_to_id == user.pk or unseen.update(shown_to=user) else None
