"""The test checkout: a provider that lives in this site and moves no money."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from deck.gateways.base import Session
from deck.models import Order, TrialSession


class TrialGateway:
    def open_session(self, order: Order) -> Session:
        terms = {
            "amount_cents": order.total_cents,
            "currency": order.currency,
            "expires_at": order.expires_at,
        }
        return _report(TrialSession.objects.get_or_create(order=order, defaults=terms)[0])

    def fetch_session(self, order: Order) -> Session:
        return _report(TrialSession.objects.get(order=order))


def _report(session: TrialSession) -> Session:
    return Session(
        id=f"test_{session.pk.hex}",
        url=reverse("test_checkout", args=[session.order_id]),
        amount_cents=session.amount_cents,
        currency=session.currency,
        is_expired=session.paid_at is None and session.expires_at <= timezone.now(),
        paid_at=session.paid_at,
    )


def _still_open(order: Order) -> QuerySet[TrialSession]:
    return TrialSession.objects.filter(order=order, paid_at=None, expires_at__gt=timezone.now())


def pay(order: Order) -> None:
    _still_open(order).update(paid_at=timezone.now())


def cancel(order: Order) -> None:
    _still_open(order).update(expires_at=timezone.now())
