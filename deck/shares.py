"""Splits a payment's card money and store credit among its games, for refunding one of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from django.db.models import Sum

from deck.models import Dispute, Order, OrderLine, Payment, Refund
from deck.models.payments import UNDER_WAY


@dataclass(frozen=True)
class Share:
    line: OrderLine
    card_cents: int
    credit_cents: int


def split(cents: int, weights: Sequence[int]) -> list[int]:
    """In proportion. Rounding the running total, not each part, makes them add up exactly."""
    whole = sum(weights) or 1
    marks = [cents * part // whole for part in accumulate(weights, initial=0)]
    return [after - before for before, after in pairwise(marks)]


def as_paid(order: Order) -> list[Share]:
    lines = list(order.lines.all())
    parts = split(order.credit_cents, [line.total_cents for line in lines])
    return [
        Share(line, line.total_cents - cents, cents)
        for line, cents in zip(lines, parts, strict=True)
    ]


def lines_of_refunds(payment: Payment, states: Sequence[str]) -> set[int]:
    refunds = payment.refunds.filter(state__in=states, lines__isnull=False)
    return set(refunds.values_list("lines", flat=True))


def standing(payment: Payment) -> list[Share]:
    """As they were paid, of the lines whose money has not gone back and is not about to."""
    leased = set(payment.leases.filter(is_revoked=False).values_list("line", flat=True))
    leased -= lines_of_refunds(payment, [*UNDER_WAY, Refund.State.SENT])
    return [share for share in as_paid(payment.order) if share.line.pk in leased]


def refundable_cents(payment: Payment) -> int:
    if payment.dispute == Dispute.OPEN or payment.order.is_void:
        return 0
    unsent = payment.refunds.filter(state=Refund.State.WAITING)
    waiting: int = unsent.aggregate(cents=Sum("amount_cents", default=0))["cents"]
    return max(payment.kept_cents - payment.refunding_cents - waiting, 0)


def refundable(payment: Payment) -> list[Share]:
    """What each line would get back. Money returned for no one line comes off them all."""
    left = refundable_cents(payment)
    if not left and (payment.dispute == Dispute.OPEN or _is_being_emptied(payment)):
        return []
    shares = standing(payment)
    cards = split(left, [share.card_cents for share in shares])
    return [
        Share(share.line, cents, share.credit_cents)
        for share, cents in zip(shares, cards, strict=True)
    ]


def _is_being_emptied(payment: Payment) -> bool:
    return payment.refunds.filter(state__in=UNDER_WAY, lines=None).exists()
