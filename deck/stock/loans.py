"""Gives units to the seats that need them, and takes them back.

Nothing here reacts to an event. `settle` compares a member's loans with their leases, orders and
place in the queue, so it is right after any change and harmless to repeat.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from catalog import services as catalog
from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.web.refusals import WrongState
from deck.models import Hold, Lease, LeaseSeat, Loan, Offer, Order, OrderLine, OrderStatus, Unit
from deck.models.leases import LeaseQuerySet
from deck.models.orders import MOST_COPIES, UNFINISHED
from deck.stock import notices, offers

HOLD_LASTS = timedelta(hours=48)
REPLACING_TAKES = timedelta(minutes=2)
State = Loan.State


def paying_leases(offer: Any, owner: Any) -> LeaseQuerySet:
    """Those that keep a unit: running, in their grace, suspended or still to come."""
    leases = Lease.objects.filter(line__offer=offer, user=owner, usable_until__gt=timezone.now())
    return leases.standing()


def _most(rows: QuerySet[Any], field: str) -> int:
    most: int = rows.aggregate(most=Max(field, default=0))["most"]
    return most


@dataclass(frozen=True)
class Needs:
    """How many seats of an offer a member has paid for, and how many they may yet pay for."""

    paid: int
    wanted: int
    # Who sits in each seat.
    people: Mapping[int, int | None]

    @classmethod
    def of(cls, offer: Offer, owner_id: int) -> Self:
        waiting = [*UNFINISHED, OrderStatus.REVIEW]
        ordered = OrderLine.objects.filter(order__user=owner_id, order__status__in=waiting)
        kept = offer.loans.filter(owner=owner_id, kept_until__gt=timezone.now())
        is_next = offer.holds.filter(user=owner_id, ready_until__isnull=False).exists()
        paid = _most(paying_leases(offer, owner_id), "line__copies")
        wanted = [paid, _most(ordered.filter(offer=offer), "copies"), _most(kept, "seat"), is_next]
        seats = LeaseSeat.objects.filter(owner=owner_id, game=offer.game_id)
        return cls(paid, max(wanted), dict(seats.values_list("number", "holder")) | {1: owner_id})

    def state_for(self, loan: Loan) -> str | None:
        """None if the loan is over."""
        if loan.seat <= self.paid and loan.shown_to_id in (None, self.people.get(loan.seat)):
            return State.LENT
        if loan.unit_id and loan.state != State.RESERVED:
            return State.DUE
        return State.RESERVED if loan.seat <= self.wanted else None


@transaction.atomic
def settle(offer_id: int, owner_ids: Collection[int] = ()) -> None:
    """Follow up a change to these members' leases, orders or holds, or to the offer's units."""
    if offer := lock_offer(offer_id):
        for owner_id in owner_ids:
            _follow_member(offer, owner_id)
        _hand_out(offer)
        offers.show_in_catalog([offer.game_id])


def lock_offer(offer_id: int) -> Offer | None:
    """None if it has been merged into another."""
    found = Offer.objects.filter(pk=offer_id).select_related("game")
    if offer := found.first():
        catalog.lock_game(offer.game_id)
    return found.first()


def follow_order(order: Order) -> None:
    for offer_id in order.lines.exclude(offer=None).values_list("offer", flat=True):
        settle(offer_id, [order.user_id])


def follow_seats(owner_id: int, game_id: int) -> None:
    loans = Loan.objects.filter(owner=owner_id, offer__game=game_id)
    for offer_id in set(loans.values_list("offer", flat=True)):
        settle(offer_id, [owner_id])


def _follow_member(offer: Offer, owner_id: int) -> None:
    needs = Needs.of(offer, owner_id)
    if needs.paid:
        offer.holds.filter(user=owner_id).delete()
    loans = {loan.seat: loan for loan in offer.loans.filter(owner=owner_id)}
    for seat in sorted({*loans, *range(1, needs.wanted + 1)}):
        loan = loans.get(seat) or offer.loans.create(owner_id=owner_id, seat=seat)
        if not (state := needs.state_for(loan)):
            loan.delete()
        elif state != loan.state:
            loan.state, loan.since = state, timezone.now()
            loan.save(update_fields=["state", "since"])
            if state == State.DUE and offer.kind == Offer.Kind.COPY:
                notices.bring_back(loan)


def _hand_out(offer: Offer) -> None:
    """First to seats that are paid for, then to those that are ordered, and then to the queue."""
    owed = offer.loans.filter(unit=None).order_by("state", "id")
    waiting = offer.holds.filter(ready_until=None, user__is_active=True)
    while unit := offer.units.free().first():
        if loan := owed.first():
            give(unit, loan)
        elif offer.game.is_on_offer and (hold := waiting.first()):
            hold.ready_until = timezone.now() + HOLD_LASTS
            hold.save()
            _follow_member(offer, hold.user_id)
            notices.your_turn(hold)
        else:
            return


def give(unit: Unit, loan: Loan) -> None:
    loan.unit, loan.shown_to = unit, None
    loan.save()
    if loan.state == State.LENT:
        notices.new_unit(loan)


def release(loan: Loan) -> None:
    """Take its unit away. If its seat is still wanted, that is first in line for another."""
    loan.delete()
    _follow_member(loan.offer, loan.owner_id)


def loans_of(offer: Offer, user_id: int | None) -> list[Loan]:
    return list(offer.loans.filter(owner=user_id)) if user_id and not offer.is_unlimited else []


def most_copies(offer: Offer, own: Sequence[Loan]) -> int:
    """How many copies a member with these loans could order now."""
    if offer.available is None:
        return MOST_COPIES
    covered = {loan.seat for loan in own if _covers_its_seat(loan)}
    lacking = [seat for seat in range(1, MOST_COPIES + 1) if seat not in covered]
    return min(lacking[offer.available :], default=MOST_COPIES + 1) - 1


def _covers_its_seat(loan: Loan) -> bool:
    if loan.state != State.DUE:
        return loan.state == State.LENT or bool(loan.unit_id)
    # A lease that has ended is no way past the queue.
    first = loan.offer.holds.filter(Q(ready_until=None) | Q(user=loan.owner_id)).first()
    return not first or bool(first.ready_until) or is_awaited(loan)


def is_awaited(loan: Loan) -> bool:
    """Whether it is due only because its seat has changed hands."""
    leases = paying_leases(loan.offer_id, loan.owner_id).filter(line__copies__gte=loan.seat)
    return loan.state == State.DUE and leases.exists()


def shortage(offer: Offer, most: int, copies: int) -> str:
    if copies <= most:
        return ""
    left = f"Only {most} {'copy' if most == 1 else 'copies'} of {offer} can be had now."
    return left if most else f"Every copy of {offer} is out."


def check_in_stock(offer: Offer, user_id: int | None, copies: int) -> None:
    if words := shortage(offer, most_copies(offer, loans_of(offer, user_id)), copies):
        raise WrongState(words, code="out_of_stock")


def keep_while_replacing(order: Order, reserved_after: datetime) -> None:
    """Only a recent reservation, or ordering again each hour would keep a unit for ever."""
    loans = Loan.objects.filter(owner=order.user_id, offer__in=order.lines.values("offer"))
    loans.filter(since__gt=reserved_after).update(kept_until=timezone.now() + REPLACING_TAKES)


def stop_keeping(owner_id: int) -> None:
    """Outside any transaction, since it locks one game after another."""
    kept = Loan.objects.filter(owner=owner_id, kept_until__isnull=False)
    if offer_ids := set(kept.values_list("offer", flat=True)):
        kept.update(kept_until=None)
        for offer_id in offer_ids:
            settle(offer_id, [owner_id])


def settle_what_has_lapsed() -> None:
    """A lease ends by its date alone, and a seat can go with its holder's account."""
    owner, seat = OuterRef("owner"), OuterRef("seat")
    is_paid = Exists(paying_leases(OuterRef("offer"), owner).filter(line__copies__gte=seat))
    seats = LeaseSeat.objects.filter(owner=owner, game=OuterRef("offer__game"), number=seat)
    is_seated = Q(seat=1) | Q(shown_to=None) | Exists(seats.filter(holder=OuterRef("shown_to")))
    lapsed = Q(~is_paid | ~is_seated, state=State.LENT) | Q(state=State.RESERVED)
    pairs = set(Loan.objects.filter(lapsed).values_list("offer", "owner"))
    # Passed over while their account was shut, or the game was not on offer.
    free = Unit.objects.free().filter(offer=OuterRef("offer"))
    passed = Hold.objects.filter(Exists(free), ready_until=None, user__is_active=True)
    pairs |= set(passed.values_list("offer", "user"))
    jobs.for_each(sorted(pairs), lambda pair: settle(pair[0], [pair[1]]))
