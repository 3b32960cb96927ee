"""Stripe's webhook events. An event only tells us which order to ask Stripe about."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

import stripe
from django.conf import settings
from django.db.models import Q

from crosshoc_site.foundation.web.refusals import BadInput
from deck.gateways.stripe.client import calling_stripe, client, id_of
from deck.models import Order, Provider

TYPES = [
    "checkout.session.completed",
    "checkout.session.expired",
    "checkout.session.async_payment_succeeded",
    "checkout.session.async_payment_failed",
    "invoice.paid",
    "invoice.payment_failed",
    "customer.subscription.updated",
    "customer.subscription.deleted",
    "refund.created",
    "refund.updated",
    "refund.failed",
    "charge.refunded",
    "charge.dispute.created",
    "charge.dispute.updated",
    "charge.dispute.closed",
]


@dataclass(frozen=True)
class Event:
    id: str
    type: str
    subject: dict[str, Any]
    is_live: bool = False

    @classmethod
    def of(cls, event: stripe.Event) -> "Event":
        facts = event.to_dict()
        return cls(event.id, event.type, dict(facts["data"]["object"]), bool(facts.get("livemode")))

    @property
    def session_id(self) -> str:
        return str(self.subject["id"]) if self.type.startswith("checkout.session.") else ""

    @property
    def intent(self) -> str:
        return id_of(self.subject.get("payment_intent"))

    @property
    def state_id(self) -> str:
        """Names a refund or dispute in one status, by whichever way we hear of it."""
        if self.subject.get("object") not in ("refund", "dispute"):
            return ""
        return f"{self.subject.get('id')}:{self.subject.get('status')}"


def verified(body: bytes, signature: str) -> Event:
    try:
        return Event.of(client().construct_event(body, signature, settings.STRIPE_WEBHOOK_SECRET))
    except stripe.SignatureVerificationError as error:
        raise BadInput("The signature is wrong or too old.") from error
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise BadInput("The signature or the event is malformed.") from error


def since(moment: datetime) -> Iterator[Event]:
    with calling_stripe():
        listed = client().v1.events.list(_all_since(moment) | {"types": TYPES})
        yield from map(Event.of, listed.auto_paging_iter())


def of_refunds(made_since: datetime) -> Iterator[Event]:
    """Each refund as it is now, in the shape of an event. Unlike those, they are kept for good."""
    with calling_stripe():
        listed = client().v1.refunds.list(_all_since(made_since))
        yield from (_as_event("refund.updated", each) for each in listed.auto_paging_iter())


def of_disputes(made_since: datetime) -> Iterator[Event]:
    with calling_stripe():
        listed = client().v1.disputes.list(_all_since(made_since))
        yield from (_as_event("charge.dispute.updated", each) for each in listed.auto_paging_iter())


def _all_since(moment: datetime) -> Any:
    return {"created": {"gte": int(moment.timestamp())}, "limit": 100}


def _as_event(event_type: str, subject: stripe.Refund | stripe.Dispute) -> Event:
    return Event(f"{subject.id}:{subject.status}", event_type, subject.to_dict())


@calling_stripe()
def order_of(event: Event) -> Order | None:
    """None if the event is about something else in the same Stripe account."""
    if event.type not in TYPES:
        return None
    if not event.type.startswith(("refund.", "charge.")):
        return _named_in(event.subject)
    if not (intent := event.intent):
        return None
    known = Order.objects.filter(payments__payment_intent=intent).first()
    return known or next(filter(None, map(_named_in, _paid_by(intent))), None)


def _paid_by(intent: str) -> Iterator[dict[str, Any]]:
    """A refund or a dispute can arrive before the payment that it is about."""
    for session in client().v1.checkout.sessions.list({"payment_intent": intent}).data:
        yield session.to_dict()
    payments = client().v1.invoice_payments.list(
        {"payment": {"type": "payment_intent", "payment_intent": intent}}
    )
    for payment in payments.data:
        yield client().v1.invoices.retrieve(id_of(payment.invoice)).to_dict()


def _named_in(subject: dict[str, Any]) -> Order | None:
    """By the metadata of a session or subscription, or of an invoice's subscription."""
    orders = Order.objects.filter(provider=Provider.STRIPE, is_live=settings.STRIPE_IS_LIVE)
    parent = (subject.get("parent") or {}).get("subscription_details") or {}
    for holder in (subject, parent):
        with suppress(ValueError):
            return orders.filter(pk=UUID((holder.get("metadata") or {}).get("order", ""))).first()
    stripe_id = parent.get("subscription") or subject.get("id")
    is_ours = Q(session_id=stripe_id) | Q(subscription_id=stripe_id)
    return orders.filter(is_ours).first() if stripe_id else None
