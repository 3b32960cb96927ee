"""Checks before a checkout that a restricted Stripe key could also refund or cancel it."""

import logging
from collections.abc import Callable
from hashlib import sha256

import stripe
from django.conf import settings
from django.core.cache import cache

from deck.gateways.base import NoAnswer
from deck.gateways.stripe.client import NOT_SET_UP, client

logger = logging.getLogger(__name__)

Attempts = dict[str, Callable[[], object]]

TRUSTED_FOR_SECONDS = 60 * 60


def check() -> None:
    key = settings.STRIPE_SECRET_KEY
    remembered = f"stripe-key:{sha256(key.encode()).hexdigest()}"
    if not key.startswith("rk_") or cache.get(remembered):
        return
    if missing := _refused(_follow_ups(client())):
        logger.error("No payment is taken, as STRIPE_SECRET_KEY may not %s.", ", ".join(missing))
        raise NoAnswer(NOT_SET_UP, code="payments_not_set_up")
    cache.set(remembered, True, TRUSTED_FOR_SECONDS)


def all_missing(through: stripe.StripeClient) -> list[str]:
    """Also those whose lack only stops a page from opening, and so costs no member anything."""
    api = through.v1
    openings: Attempts = {
        "write Checkout Sessions": lambda: api.checkout.sessions.expire("cs_none"),
        "write customers": lambda: api.customers.update("cus_none"),
        "write coupons": lambda: api.coupons.update("crosshoc_none"),
        "write the customer portal": lambda: api.billing_portal.sessions.create(
            {"customer": "cus_none"}
        ),
    }
    return _refused(openings | _follow_ups(through))


def _refused(attempts: Attempts) -> list[str]:
    return [name for name, attempt in attempts.items() if not _is_allowed(attempt)]


def _follow_ups(through: stripe.StripeClient) -> Attempts:
    """Stripe does not list a key's permissions. A write is tried on an id that cannot exist."""
    api = through.v1
    return {
        "read Checkout Sessions": lambda: api.checkout.sessions.list({"limit": 1}),
        "read PaymentIntents": lambda: api.payment_intents.list({"limit": 1}),
        "read refunds": lambda: api.refunds.list({"limit": 1}),
        "read disputes": lambda: api.disputes.list({"limit": 1}),
        "read subscriptions": lambda: api.subscriptions.retrieve("sub_none"),
        "read invoices": lambda: api.invoices.list({"limit": 1}),
        "read invoice payments": lambda: api.invoice_payments.list({"limit": 1}),
        "read events": lambda: api.events.list({"limit": 1}),
        "write refunds": lambda: api.refunds.create({"payment_intent": "pi_none"}),
        "write subscriptions": lambda: api.subscriptions.cancel("sub_none"),
    }


def _is_allowed(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except stripe.PermissionError:
        return False
    except stripe.InvalidRequestError:
        pass
    return True
