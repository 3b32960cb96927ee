"""The test checkout: a provider that lives in this site and moves no money."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import count

from dateutil.relativedelta import relativedelta
from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from deck.gateways.base import Charge, OrderState, Reversal, Reversals, Session
from deck.models import Order, OrderStatus, Refund, Renewal, TrialSession


class TrialGateway:
    def open_session(self, order: Order) -> Session:
        terms = {
            "amount_cents": order.due_cents,
            "currency": order.currency,
            "expires_at": order.expires_at,
        }
        session, _ = TrialSession.objects.get_or_create(order=order, defaults=terms)
        return Session(f"test_{session.pk.hex}", reverse("test_checkout", args=[order.pk]))

    def fetch(self, order: Order, at_rest: Collection[str]) -> OrderState:
        if not settings.TEST_PAYMENTS:
            # Or a site that was once a demo would go on renewing leases for nothing.
            unstopped = TrialSession.objects.filter(order=order, renewing_stopped_at=None)
            unstopped.update(renewing_stopped_at=order.created_at, is_cancelled=True)
        session = TrialSession.objects.get(order=order)
        if not session.paid_at:
            is_open = session.expires_at > timezone.now()
            return OrderState(OrderStatus.OPEN if is_open else OrderStatus.EXPIRED)
        state = OrderState(OrderStatus.PAID, list(_charges(order, session, session.paid_at)))
        return replace(state, renewal=_renewal(session, state.paid_until))

    def close_session(self, order: Order) -> None:
        cancel(order)

    def stop_renewing(self, order: Order, *, at_once: bool) -> None:
        renewing = TrialSession.objects.filter(order=order, renewing_stopped_at=None)
        renewing.update(renewing_stopped_at=timezone.now())
        TrialSession.objects.filter(order=order).update(is_cancelled=at_once)

    def resume_renewing(self, order: Order) -> None:
        TrialSession.objects.filter(order=order, is_cancelled=False).update(
            renewing_stopped_at=None
        )

    def refund(self, refund: Refund) -> None:
        """There is no money to send, so our own record of a refund is all there is of it."""


def _renewal(session: TrialSession, paid_until: datetime | None) -> Renewal:
    if not paid_until:
        return Renewal.NONE
    if not session.renewing_stopped_at:
        return Renewal.ON
    is_over = session.is_cancelled or paid_until <= timezone.now()
    return Renewal.STOPPED if is_over else Renewal.STOPPING


def _charges(order: Order, session: TrialSession, paid_at: datetime) -> Iterator[Charge]:
    """One for the checkout, and with auto-renew another as each term begins."""
    months = order.lines.all()[0].months
    refunds = list(Refund.objects.filter(payment__order=order).select_related("payment"))
    for term in count() if order.auto_renew else [0]:
        start, end = (paid_at + relativedelta(months=months * n) for n in (term, term + 1))
        if term and start > (session.renewing_stopped_at or timezone.now()):
            return
        reference = order.session_id + (f"_{term}" if term else "")
        own = [
            Reversal(str(each.pk), each.amount_cents, Refund.State.SENT, own_id=str(each.pk))
            for each in refunds
            if each.payment.reference == reference
        ]
        yield Charge(
            reference,
            session.amount_cents,
            session.currency,
            start,
            period=(start, end) if order.auto_renew else None,
            reversals=Reversals(tuple(own)),
        )


def _still_open(order: Order) -> QuerySet[TrialSession]:
    return TrialSession.objects.filter(order=order, paid_at=None, expires_at__gt=timezone.now())


def pay(order: Order) -> None:
    _still_open(order).update(paid_at=timezone.now())


def cancel(order: Order) -> None:
    _still_open(order).update(expires_at=timezone.now())
