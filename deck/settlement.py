"""Bringing an order into line with what its provider says."""

from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from deck import credit, leasing, ledger, mail
from deck.gateways import gateway_of
from deck.gateways.base import Charge, Declined, KeySpent, Standing
from deck.locks import lock_member, lock_order
from deck.models import Concern, Done, Order, OrderStatus, Refund
from deck.models.orders import PAYABLE, SUBSCRIBED, UNFINISHED

SOON, AN_HOUR, A_DAY = timedelta(minutes=5), timedelta(hours=1), timedelta(days=1)


def sync(order_id: UUID, *, event_id: str = "") -> Order:
    """Safe to call at any time, from any number of processes."""
    order = _catch_up(order_id, event_id)
    if _has_errands(order):
        _run_errands(order)
        order = _catch_up(order_id)
    return order


def _catch_up(order_id: UUID, event_id: str = "") -> Order:
    """The provider is asked with no lock held, and asked again if the order changed meanwhile."""
    while True:
        seen = Order.objects.get(pk=order_id)
        standing = gateway_of(seen).fetch(seen) if seen.session_id else _without_session(seen)
        with transaction.atomic():
            order = lock_order(order_id)
            if order.version == seen.version:
                lock_member(order.user_id)
                _apply(order, standing)
                if event_id:
                    Done.claim(event_id)
                return order


def _without_session(order: Order) -> Standing:
    if not order.due_cents:
        by_credit = Charge(f"credit_{order.pk.hex}", 0, order.currency, order.created_at)
        return Standing(OrderStatus.PAID, [by_credit], is_live=order.is_live)
    return Standing(OrderStatus.NEW if order.expires_at > timezone.now() else OrderStatus.EXPIRED)


def _apply(order: Order, standing: Standing) -> None:
    order.subscription_id, order.renewal = standing.subscription_id, standing.renewal
    order.renews_at = standing.paid_until
    for charge in standing.charges:
        ledger.enter(order, charge, standing)
    if order.status in UNFINISHED:
        order.status = standing.checkout
        if order.status not in UNFINISHED:
            credit.give_back(order)
    if order.auto_renew:
        leasing.follow_renewal(order)
    if standing.failed_invoice:
        mail.about_failed_renewal(order, standing.failed_invoice)
    order.sync_at = _next_look(order)
    order.version += 1
    order.save()


def _next_look(order: Order) -> datetime | None:
    """Events normally come first. This is for when they do not."""
    now = timezone.now()
    if order.status in PAYABLE or _has_errands(order):
        return now + SOON
    if order.renewal in SUBSCRIBED:
        end = order.renews_at
        return min(end, now + A_DAY) if end and end > now else now + AN_HOUR
    is_waiting = order.payments.filter(refunding_cents__gt=0).exists()
    return now + AN_HOUR if is_waiting or order.status == OrderStatus.PROCESSING else None


def _unsent_refunds(order: Order) -> list[Refund]:
    waiting = Refund.objects.filter(payment__order=order, state=Refund.State.WAITING)
    return list(waiting.select_related("payment"))


def _must_stop_renewing(order: Order) -> bool:
    """Stripe goes on billing after a refund or a lost dispute, unless it is told to stop."""
    if order.renewal not in SUBSCRIBED:
        return False
    latest = order.payments.order_by("id").last()
    # A member whose account is shut cannot sign in to stop it.
    return bool(latest and latest.revoked_at) or not order.user.is_active


def _has_errands(order: Order) -> bool:
    return _must_stop_renewing(order) or bool(_unsent_refunds(order))


def _run_errands(order: Order) -> None:
    """Each follows from what is stored, so one that fails is found again at the next look."""
    refunds = _unsent_refunds(order)
    for refund in refunds:
        _send(order, refund)
    if _must_stop_renewing(_catch_up(order.pk) if refunds else order):
        with suppress(Declined):
            # Declined if somebody else has just cancelled it.
            gateway_of(order).stop_renewing(order, at_once=True)


def _send(order: Order, refund: Refund) -> None:
    this_attempt = Refund.objects.filter(
        pk=refund.pk, attempt=refund.attempt, state=Refund.State.WAITING
    )
    try:
        gateway_of(order).refund(refund)
    except KeySpent:
        # It may have gone through. The next look sees that before it tries the new key.
        this_attempt.update(attempt=F("attempt") + 1)
        raise
    except Declined as refusal:
        if this_attempt.update(state=Refund.State.REFUSED):
            details = f"Stripe refused a refund: {refusal.__cause__}"
            ledger.raise_concern(
                order, Concern.Kind.REFUND_FAILED, str(refund.pk), details, refund.payment
            )
