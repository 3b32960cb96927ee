"""What we ask Stripe to do."""

from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

import stripe
from django.conf import settings
from django.urls import reverse

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.http import absolute
from deck.gateways.base import OrderState, Session
from deck.gateways.stripe import permissions, reading
from deck.gateways.stripe.client import calling_stripe, client
from deck.models import Order, OrderLine, Refund, StripeCustomer

if TYPE_CHECKING:
    from stripe.params import CustomerCreateParams
    from stripe.params.checkout import SessionCreateParams, SessionCreateParamsLineItem

POLICIES = {"terms": "Terms", "privacy": "Privacy Policy", "refunds": "Refund Policy"}


class StripeGateway:
    @calling_stripe()
    def open_session(self, order: Order) -> Session:
        permissions.check()
        customer = _customer_for(order)
        parameters = _session_parameters(order, customer.customer_id)
        if order.credit_cents or order.discount_cents:
            parameters["discounts"] = [{"coupon": _coupon_for(order)}]
        try:
            session = client().v1.checkout.sessions.create(parameters, _once(order, "session"))
        except stripe.InvalidRequestError as error:
            if error.param == "customer":
                # Deleted in the Dashboard, or of another account. The next try makes a new one.
                customer.delete()
            raise
        return Session(session.id, session.url or "", customer.customer_id)

    @calling_stripe()
    def fetch(self, order: Order, at_rest: Collection[str]) -> OrderState:
        return reading.state_of_order(order, at_rest)

    @calling_stripe()
    def close_session(self, order: Order) -> None:
        client().v1.checkout.sessions.expire(order.session_id)

    @calling_stripe()
    def stop_renewing(self, order: Order, *, at_once: bool) -> None:
        if at_once:
            client().v1.subscriptions.cancel(order.subscription_id)
        else:
            client().v1.subscriptions.update(order.subscription_id, {"cancel_at_period_end": True})

    @calling_stripe()
    def resume_renewing(self, order: Order) -> None:
        subscriptions = client().v1.subscriptions
        if subscriptions.retrieve(order.subscription_id).cancel_at_period_end:
            subscriptions.update(order.subscription_id, {"cancel_at_period_end": False})
        else:
            subscriptions.update(order.subscription_id, {"cancel_at": ""})

    @calling_stripe()
    def refund(self, refund: Refund) -> None:
        client().v1.refunds.create(
            {
                "payment_intent": refund.payment.payment_intent,
                "amount": refund.amount_cents,
                "metadata": {"refund": str(refund.pk), "order": str(refund.payment.order_id)},
            },
            {"idempotency_key": f"refund-{refund.pk}-{refund.attempt}"},
        )


@calling_stripe()
def portal_url(customer: StripeCustomer) -> str:
    back = absolute(reverse("deck"))
    portal = client().v1.billing_portal.sessions
    return portal.create({"customer": customer.customer_id, "return_url": back}).url


@calling_stripe()
def delete_customer(customer_id: str) -> None:
    try:
        client().v1.customers.delete(customer_id)
    except stripe.InvalidRequestError as error:
        if error.http_status != 404:
            raise


def _once(order: Order, what: str) -> stripe.RequestOptions:
    return {"idempotency_key": f"{what}-{order.pk}-{order.attempt}"}


def _customer_for(order: Order) -> StripeCustomer:
    user: User = order.user
    own = {"user": user, "is_live": settings.STRIPE_IS_LIVE}
    if not (customer := StripeCustomer.objects.filter(**own).first()):
        details: CustomerCreateParams = {"metadata": {"member": str(user.pk)}}
        if user.email:
            details["email"] = user.email
        made = client().v1.customers.create(details, _once(order, "customer"))
        facts = {"customer_id": made.id, "email": user.email}
        customer, _ = StripeCustomer.objects.get_or_create(facts, **own)
    elif customer.email != user.email:
        with suppress(stripe.InvalidRequestError):
            client().v1.customers.update(customer.customer_id, {"email": user.email})
        StripeCustomer.objects.filter(pk=customer.pk).update(email=user.email)
    return customer


def _coupon_for(order: Order) -> str:
    """A session has no negative lines, so a code and store credit go as a coupon for one use."""
    reasons = [order.code.text] if order.code else []
    reasons += ["Store credit"] if order.credit_cents else []
    coupon = client().v1.coupons.create(
        {
            "name": " + ".join(reasons),
            "amount_off": order.credit_cents + order.discount_cents,
            "currency": order.currency,
            "duration": "once",
            "max_redemptions": 1,
        },
        _once(order, "coupon"),
    )
    return coupon.id


def _session_parameters(order: Order, customer_id: str) -> "SessionCreateParams":
    metadata = {"order": str(order.pk)}
    links = [
        f"[{name}]({absolute(reverse('policy', args=[slug]))})" for slug, name in POLICIES.items()
    ]
    parameters: SessionCreateParams = {
        "mode": "subscription" if order.auto_renew else "payment",
        "customer": customer_id,
        "client_reference_id": str(order.pk),
        "metadata": metadata,
        "line_items": [_line_item(order, line) for line in order.lines.all()],
        "allowed_payment_method_types": ["card"],
        # Or a Dashboard setting could charge another currency than the one quoted.
        "adaptive_pricing": {"enabled": False},
        # It can be an account's default, and then refuses some of these parameters.
        "managed_payments": {"enabled": False},
        "expires_at": int(order.expires_at.timestamp()),
        "success_url": absolute(reverse("order_return", args=[order.pk])),
        "cancel_url": absolute(reverse("order_cancelled", args=[order.pk])),
        "custom_text": {"submit": {"message": f"By paying you accept our {', '.join(links)}."}},
    }
    if order.includes_tax:
        parameters["automatic_tax"] = {"enabled": True}
        # The tax follows from the address, which an invoice and each renewal need too.
        parameters["billing_address_collection"] = "required"
        parameters["customer_update"] = {"address": "auto", "name": "auto"}
    if order.auto_renew:
        parameters["subscription_data"] = {"metadata": metadata}
    else:
        parameters["payment_intent_data"] = {"metadata": metadata}
    return parameters


def _line_item(order: Order, line: OrderLine) -> "SessionCreateParamsLineItem":
    item: SessionCreateParamsLineItem = {
        "quantity": line.copies,
        "price_data": {
            "currency": order.currency,
            "unit_amount": line.per_copy_cents,
            "product_data": {"name": f"{line.title[:200]} ({_details(line)})"},
        },
    }
    if order.includes_tax:
        item["price_data"]["tax_behavior"] = "inclusive"
    if order.auto_renew:
        item["price_data"]["recurring"] = {"interval": "month", "interval_count": line.months}
    return item


def _details(line: OrderLine) -> str:
    return f"{line.platform[:30]}, {line.term}" if line.platform else line.term
