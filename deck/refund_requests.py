"""A member's requests for a refund that staff have yet to decide."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from deck.models import Payment, RefundRequest
from deck.signals import refund_request_closed


def open_for(payment: Payment) -> QuerySet[RefundRequest]:
    return payment.refund_requests.filter(closed_at=None)


def lines_asked_for(payment: Payment) -> set[int]:
    return set(open_for(payment).exclude(lines=None).values_list("lines", flat=True))


def close(requests: QuerySet[RefundRequest], outcome: str = "") -> None:
    """The caller must hold their order's lock."""
    for request in requests.filter(closed_at=None):
        request.closed_at = timezone.now()
        request.save(update_fields=["closed_at"])
        refund_request_closed.send(RefundRequest, request=request, outcome=outcome)


def close_those_within(payment: Payment, line_ids: Collection[int]) -> None:
    """A request stays open until every game of it is dealt with."""
    others = payment.order.lines.exclude(pk__in=line_ids)
    close(payment.refund_requests.exclude(lines__in=others))
