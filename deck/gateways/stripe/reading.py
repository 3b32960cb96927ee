"""What Stripe knows of an order: its session, subscription, invoices, refunds and disputes."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime

import stripe
from django.utils import timezone

from deck.gateways.base import Charge, OrderState, Reversal, Reversals
from deck.gateways.stripe.client import client, id_of
from deck.models import Dispute, Order, OrderStatus, Refund, Renewal

# An inquiry takes no money, and a prevented dispute never became one.
_HARMLESS_DISPUTES = {
    "won",
    "prevented",
    "warning_needs_response",
    "warning_under_review",
    "warning_closed",
}
# The bank keeps the money during an appeal.
_LOST_DISPUTES = {"lost", "appeal_needs_response", "appeal_under_review"}
_REFUNDS = {
    "succeeded": Refund.State.SENT,
    "failed": Refund.State.FAILED,
    "canceled": Refund.State.FAILED,
}
_FAILED_PAYMENTS = {"requires_payment_method", "canceled"}
_RENEWALS = {
    "canceled": Renewal.STOPPED,
    "incomplete_expired": Renewal.STOPPED,
    "paused": Renewal.STOPPING,
    "past_due": Renewal.PAST_DUE,
    "unpaid": Renewal.PAST_DUE,
}


def state_of_order(order: Order, at_rest: Collection[str]) -> OrderState:
    if order.subscription_id:
        return _of_subscription(order, order.subscription_id, at_rest)
    session = client().v1.checkout.sessions.retrieve(order.session_id)
    if subscription_id := id_of(session.subscription):
        return _of_subscription(order, subscription_id, at_rest)
    state = OrderState(_checkout_status(session), [], id_of(session.customer), session.livemode)
    if state.checkout != OrderStatus.PAID:
        return state
    # A session does not say when it was paid. Counting from now never costs the member a day.
    paid = Charge(session.id, session.amount_total or 0, session.currency or "", timezone.now())
    if order.includes_tax and session.total_details and (who := session.customer_details):
        tax_cents = session.total_details.amount_tax
        paid = replace(paid, tax_cents=tax_cents, buyer=_name_and_address(who.name, who.address))
    return replace(state, charges=[_with_reversals(paid, id_of(session.payment_intent))])


def _checkout_status(session: stripe.checkout.Session) -> OrderStatus:
    if session.status != "complete":
        return OrderStatus.EXPIRED if session.status == "expired" else OrderStatus.OPEN
    if session.payment_status in ("paid", "no_payment_required"):
        return OrderStatus.PAID
    # Complete is not paid: a delayed method ends later, and only its intent shows a failure.
    intent = id_of(session.payment_intent)
    has_failed = intent and client().v1.payment_intents.retrieve(intent).status in _FAILED_PAYMENTS
    return OrderStatus.FAILED if has_failed else OrderStatus.PROCESSING


def _of_subscription(order: Order, subscription_id: str, at_rest: Collection[str]) -> OrderState:
    """Only invoices buy a subscription's time, or its first term would count twice."""
    subscription = client().v1.subscriptions.retrieve(subscription_id)
    listed = client().v1.invoices.list({"subscription": subscription_id, "limit": 100})
    invoices = list(listed.auto_paging_iter())[::-1]
    intents = dict(order.payments.values_list("reference", "payment_intent"))
    charges = [
        charge
        if invoice.id in at_rest
        else _with_reversals(charge, intents.get(invoice.id) or _intent_of(invoice))
        for invoice in invoices
        if invoice.status == "paid" and (charge := _charge_of(invoice, order))
    ]
    unpaid = [each.id for each in invoices if each.status == "open" and each.attempt_count]
    renewal = _renewal_of(subscription)
    return OrderState(
        customer_id=id_of(subscription.customer),
        is_live=subscription.livemode,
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


def _charge_of(invoice: stripe.Invoice, order: Order) -> Charge | None:
    """None if it is for no term, as one that staff make in the Dashboard can be."""
    lines = list(invoice.lines.auto_paging_iter())
    if not (term := next(filter(_is_term, lines), None)):
        return None
    paid_at = invoice.status_transitions.paid_at
    charge = Charge(
        invoice.id,
        invoice.amount_paid,
        invoice.currency,
        _time(paid_at) if paid_at else timezone.now(),
        period=(_time(term.period.start), _time(term.period.end)),
        added_cents=sum(line.amount for line in lines) - term.amount,
    )
    if not order.includes_tax:
        return charge
    buyer = _name_and_address(invoice.customer_name, invoice.customer_address)
    return replace(charge, tax_cents=sum(t.amount for t in invoice.total_taxes or []), buyer=buyer)


def _name_and_address(name: str | None, address: object) -> str:
    rows = [["line1"], ["line2"], ["postal_code", "city", "state"], ["country"]]
    lines = [" ".join(filter(None, (getattr(address, part, "") for part in row))) for row in rows]
    return "\n".join(filter(None, [name, *lines]))


def _is_term(line: stripe.InvoiceLineItem) -> bool:
    details = getattr(line.parent, "subscription_item_details", None)
    return details is not None and not details.proration


def _intent_of(invoice: stripe.Invoice) -> str:
    payments = client().v1.invoice_payments.list({"invoice": invoice.id, "status": "paid"}).data
    return id_of(getattr(payments[0].payment, "payment_intent", None)) if payments else ""


def _with_reversals(charge: Charge, intent: str) -> Charge:
    if not intent:
        return charge
    refunds = client().v1.refunds.list({"payment_intent": intent, "limit": 100})
    entries = list(map(_refunded, refunds.auto_paging_iter()))[::-1]
    disputes = client().v1.disputes.list({"payment_intent": intent}).data
    reversals = Reversals(
        (*entries, *map(_disputed, disputes)),
        _dispute_state({each.status for each in disputes}),
        tuple((each.id, each.status) for each in disputes),
    )
    return replace(charge, payment_intent=intent, reversals=reversals)


def _refunded(refund: stripe.Refund) -> Reversal:
    state = _REFUNDS.get(refund.status or "", Refund.State.PENDING)
    return Reversal(refund.id, refund.amount, state, getattr(refund.metadata, "refund", ""))


def _disputed(dispute: stripe.Dispute) -> Reversal:
    state = Refund.State.SENT if dispute.status in _LOST_DISPUTES else Refund.State.FAILED
    return Reversal(dispute.id, dispute.amount, state, is_dispute=True)


def _dispute_state(statuses: set[str]) -> str:
    """A status that we have never heard of counts as open."""
    if statuses - _HARMLESS_DISPUTES - _LOST_DISPUTES:
        return Dispute.OPEN
    if statuses & _LOST_DISPUTES:
        return Dispute.LOST
    return Dispute.WON if "won" in statuses else ""


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
