"""`sync` asks the payment provider about an order, and updates it, its payments and leases.

The webhook, the page after a checkout and the scheduled check all call it.
"""

from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from deck import credit, going_live, leasing, ledger, mail, stopping
from deck.gateways import gateway_of
from deck.gateways.base import Charge, Declined, IdempotencyKeySpent, OrderState
from deck.locks import lock_order
from deck.models import Order, OrderProblem, OrderStatus, ProcessedEvent, Refund, Renewal
from deck.models.orders import PAYABLE, RENEWING, SUBSCRIBED, UNFINISHED
from deck.models.payments import UNDER_WAY
from deck.problems import report_problem
from deck.signals import refund_moved
from deck.stock import loans

SOON, AN_HOUR, A_DAY = timedelta(minutes=5), timedelta(hours=1), timedelta(days=1)


def sync(order_id: UUID, *, event_id: str = "", intent: str = "", in_full: bool = False) -> Order:
    """Safe to call at any time, from any number of processes.

    Of a subscription's earlier payments, only the one with this `intent` is read again,
    unless it is to be read `in_full`.
    """
    if settings.STRIPE_IS_LIVE and Order.objects.get(pk=order_id).is_void:
        return going_live.wind_up(order_id)
    order = _catch_up(order_id, event_id, intent, in_full=in_full)
    if _has_calls_to_make(order):
        _make_calls(order)
        order = _catch_up(order_id)
    return order


def _catch_up(order_id: UUID, event_id: str = "", intent: str = "", in_full: bool = False) -> Order:
    """The provider is asked with no lock held, and asked again if the order changed meanwhile."""
    while True:
        seen = Order.objects.get(pk=order_id)
        if seen.session_id:
            state = gateway_of(seen).fetch(seen, set() if in_full else _at_rest(seen, intent))
        else:
            state = _without_session(seen)
        with transaction.atomic():
            order = lock_order(order_id)
            if order.version == seen.version:
                _apply(order, state)
                if event_id:
                    ProcessedEvent.claim(event_id)
                return order


def _at_rest(order: Order, intent: str) -> set[str]:
    """The payments that we have no reason to think have changed."""
    moving = Q(refunds__state__in=UNDER_WAY) | Q(refunding_cents__gt=0)
    moving |= Q(payment_intent=intent) if intent else Q()
    return set(order.payments.exclude(moving).values_list("reference", flat=True))


def _without_session(order: Order) -> OrderState:
    if not order.due_cents:
        by_credit = Charge(f"credit_{order.pk.hex}", 0, order.currency, order.created_at)
        return OrderState(OrderStatus.PAID, [by_credit], is_live=order.is_live)
    return OrderState(OrderStatus.NEW if order.expires_at > timezone.now() else OrderStatus.EXPIRED)


def _apply(order: Order, state: OrderState) -> None:
    was_payable, was_renewing = order.status in PAYABLE, order.renewal in RENEWING
    order.subscription_id, order.renewal = state.subscription_id, state.renewal
    order.renews_at = state.paid_until
    for charge in state.charges:
        ledger.enter(order, charge, state)
    if order.status in UNFINISHED:
        order.status = state.checkout
        if order.status not in UNFINISHED:
            credit.give_back(order)
    if order.auto_renew:
        leasing.follow_renewal(order)
    if state.failed_invoice:
        mail.about_failed_renewal(order, state.failed_invoice)
    if was_payable and order.status == OrderStatus.EXPIRED:
        mail.about_stopping("closed", order, stopping.withdrawal(order))
    if was_renewing and order.renewal not in RENEWING:
        mail.about_stopping("stopped", order, stopping.reason_not_to_renew(order))
    order.sync_at = _next_look(order)
    order.version += 1
    order.save()
    loans.follow_order(order)


def _next_look(order: Order) -> datetime | None:
    """Events normally come first. This is for when they do not."""
    now = timezone.now()
    if order.status in PAYABLE or _has_calls_to_make(order):
        return now + SOON
    if order.renewal in SUBSCRIBED:
        end = order.renews_at
        return min(end, now + A_DAY) if end and end > now else now + AN_HOUR
    is_waiting = order.payments.filter(refunding_cents__gt=0).exists()
    return now + AN_HOUR if is_waiting or order.status == OrderStatus.PROCESSING else None


def _unsent_refunds(order: Order) -> list[Refund]:
    waiting = Refund.objects.filter(payment__order=order, state=Refund.State.WAITING)
    return list(waiting.select_related("payment"))


def _must_close(order: Order) -> bool:
    return order.status in PAYABLE and bool(stopping.withdrawal(order))


def _is_due(order: Order) -> bool:
    return not order.renews_at or order.renews_at <= timezone.now()


def _must_cancel(order: Order) -> bool:
    """Stripe goes on billing after a refund or a lost dispute, unless it is told to stop."""
    if order.renewal not in SUBSCRIBED:
        return False
    if order.renewal == Renewal.STOPPING and _is_due(order):
        # Being set to cancel does not stop Stripe from trying an unpaid invoice again.
        return True
    latest = order.payments.order_by("id").last()
    # A member whose account is shut cannot sign in to stop it.
    return bool(latest and latest.revoked_at) or not order.user.is_active


def _must_stop(order: Order) -> bool:
    is_unwanted = order.renewal in RENEWING and stopping.reason_not_to_renew(order)
    return bool(is_unwanted) or _must_cancel(order)


def _has_calls_to_make(order: Order) -> bool:
    return _must_close(order) or _must_stop(order) or bool(_unsent_refunds(order))


def _make_calls(order: Order) -> None:
    """Each follows from what is stored, so one that fails is found again at the next look."""
    if _must_close(order):
        close_checkout(order)
    if refunds := _unsent_refunds(order):
        for refund in refunds:
            _send(order, refund)
        order = _catch_up(order.pk)
    if _must_stop(order):
        with suppress(Declined):
            # Declined if somebody else has just cancelled it.
            stop_renewing(order)


def close_checkout(order: Order) -> None:
    """Only the next sync tells whether it was paid first."""
    unopened = Order.objects.filter(pk=order.pk, status=OrderStatus.NEW)
    unopened.update(expires_at=timezone.now(), version=F("version") + 1)
    order = Order.objects.get(pk=order.pk)
    if order.status == OrderStatus.OPEN and not order.is_void:
        with suppress(Declined):
            gateway_of(order).close_session(order)


def stop_renewing(order: Order) -> None:
    # A renewal that is due but unpaid would still be charged, were we to wait for its end.
    gateway_of(order).stop_renewing(order, at_once=_is_due(order) or _must_cancel(order))


def _send(order: Order, refund: Refund) -> None:
    this_attempt = Refund.objects.filter(
        pk=refund.pk, attempt=refund.attempt, state=Refund.State.WAITING
    )
    try:
        gateway_of(order).refund(refund)
    except IdempotencyKeySpent:
        # It may have gone through. The next look sees that before it tries the new key.
        this_attempt.update(attempt=F("attempt") + 1)
        raise
    except Declined as refusal:
        if this_attempt.update(state=Refund.State.REFUSED):
            refund.refresh_from_db()
            refund_moved.send(Refund, refund=refund)
            details = f"Stripe refused a refund: {refusal.__cause__}"
            report_problem(
                order, OrderProblem.Kind.REFUND_FAILED, str(refund.pk), details, refund.payment
            )
