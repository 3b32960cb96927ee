"""What Stripe knows of an order: its session, subscription, invoices, refunds and disputes."""

from dataclasses import replace
from datetime import UTC, datetime

import stripe
from django.utils import timezone

from deck.gateways.base import Charge, Standing
from deck.gateways.stripe.client import client, id_of
from deck.models import Dispute, Order, OrderStatus, Renewal

# An inquiry takes no money, and a prevented dispute never became one.
_HARMLESS_DISPUTES = {
    "won",
    "prevented",
    "warning_needs_response",
    "warning_under_review",
    "warning_closed",
}
_FAILED_PAYMENTS = {"requires_payment_method", "canceled"}
_RENEWALS = {
    "canceled": Renewal.STOPPED,
    "incomplete_expired": Renewal.STOPPED,
    "paused": Renewal.STOPPING,
    "past_due": Renewal.PAST_DUE,
    "unpaid": Renewal.PAST_DUE,
}


def standing_of(order: Order) -> Standing:
    session = client().v1.checkout.sessions.retrieve(order.session_id)
    standing = Standing(_checkout_status(session), [], id_of(session.customer), session.livemode)
    if subscription_id := id_of(session.subscription):
        return _with_subscription(standing, order, subscription_id)
    if standing.checkout != OrderStatus.PAID:
        return standing
    # A session does not say when it was paid. Counting from now never costs the member a day.
    paid = Charge(session.id, session.amount_total or 0, session.currency or "", timezone.now())
    return replace(standing, charges=[_with_aftermath(paid, id_of(session.payment_intent))])


def _checkout_status(session: stripe.checkout.Session) -> OrderStatus:
    if session.status != "complete":
        return OrderStatus.EXPIRED if session.status == "expired" else OrderStatus.OPEN
    if session.payment_status in ("paid", "no_payment_required"):
        return OrderStatus.PAID
    # Complete is not paid: a delayed method ends later, and only its intent shows a failure.
    intent = id_of(session.payment_intent)
    has_failed = intent and client().v1.payment_intents.retrieve(intent).status in _FAILED_PAYMENTS
    return OrderStatus.FAILED if has_failed else OrderStatus.PROCESSING


def _with_subscription(standing: Standing, order: Order, subscription_id: str) -> Standing:
    """Only invoices buy a subscription's time, or its first term would count twice."""
    subscription = client().v1.subscriptions.retrieve(subscription_id)
    listed = client().v1.invoices.list({"subscription": subscription_id, "limit": 100})
    invoices = list(listed.auto_paging_iter())[::-1]
    intents = dict(order.payments.values_list("reference", "payment_intent"))
    charges = [_charge_of(each, intents.get(each.id)) for each in invoices if each.status == "paid"]
    unpaid = [each.id for each in invoices if each.status == "open" and each.attempt_count]
    renewal = _renewal_of(subscription)
    return replace(
        standing,
        checkout=OrderStatus.FAILED if renewal == Renewal.STOPPED else OrderStatus.PROCESSING,
        charges=charges,
        subscription_id=subscription_id,
        renewal=renewal,
        failed_invoice=unpaid[-1] if unpaid and renewal == Renewal.PAST_DUE else "",
    )


def _renewal_of(subscription: stripe.Subscription) -> Renewal:
    # The portal sets the one and we set the other.
    is_stopping = subscription.cancel_at or subscription.cancel_at_period_end
    renewal = _RENEWALS.get(subscription.status, Renewal.ON)
    return Renewal.STOPPING if is_stopping and renewal != Renewal.STOPPED else renewal


def _charge_of(invoice: stripe.Invoice, known_intent: str | None) -> Charge:
    period, paid_at = invoice.lines.data[0].period, invoice.status_transitions.paid_at
    charge = Charge(
        invoice.id,
        invoice.amount_paid,
        invoice.currency,
        _time(paid_at) if paid_at else timezone.now(),
        period=(_time(period.start), _time(period.end)),
    )
    return _with_aftermath(charge, known_intent or _intent_of(invoice))


def _intent_of(invoice: stripe.Invoice) -> str:
    payments = client().v1.invoice_payments.list({"invoice": invoice.id, "status": "paid"}).data
    return id_of(getattr(payments[0].payment, "payment_intent", None)) if payments else ""


def _with_aftermath(charge: Charge, intent: str) -> Charge:
    if not intent:
        return charge
    refunds = list(
        client().v1.refunds.list({"payment_intent": intent, "limit": 100}).auto_paging_iter()
    )
    disputes = client().v1.disputes.list({"payment_intent": intent}).data
    return replace(
        charge,
        payment_intent=intent,
        refunded_cents=sum(each.amount for each in refunds if each.status == "succeeded"),
        refunding_cents=sum(
            e.amount for e in refunds if e.status in ("pending", "requires_action")
        ),
        failed_refunds=tuple(each.id for each in refunds if each.status in ("failed", "canceled")),
        known_refunds=frozenset(getattr(each.metadata, "refund", "") for each in refunds),
        dispute=_dispute_state({each.status for each in disputes}),
        disputes=tuple((each.id, each.status) for each in disputes),
    )


def _dispute_state(statuses: set[str]) -> str:
    """A status that we have never heard of counts as open."""
    if "lost" in statuses:
        return Dispute.LOST
    if statuses - _HARMLESS_DISPUTES:
        return Dispute.OPEN
    return Dispute.WON if "won" in statuses else ""


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
