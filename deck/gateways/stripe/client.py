import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import stripe
from django.conf import settings

from deck.gateways.base import Declined, IdempotencyKeySpent, NoAnswer

logger = logging.getLogger(__name__)

RETRIES = 2
CONNECT_SECONDS, READ_SECONDS, IMPATIENT_READ_SECONDS = 3, 10, 5
TRY_AGAIN = "Our payment provider is not answering. Please try again in a minute."
NOT_SET_UP = "Our payment provider does not accept the site's key. The site's log says why."

stripe.enable_telemetry = False


def client() -> stripe.StripeClient:
    return _client(settings.STRIPE_SECRET_KEY, settings.STRIPE_API_BASE, RETRIES, READ_SECONDS)


def impatient_client() -> stripe.StripeClient:
    return _client(settings.STRIPE_SECRET_KEY, settings.STRIPE_API_BASE, 0, IMPATIENT_READ_SECONDS)


@cache
def _client(key: str, base: str, retries: int, read_seconds: float) -> stripe.StripeClient:
    # Any address left out would stay Stripe's own.
    everywhere: Any = {
        "api": base,
        "connect": base,
        "files": base,
        "meter_events": base,
    }
    return stripe.StripeClient(
        key,
        base_addresses=everywhere if base else None,
        max_network_retries=retries,
        http_client=stripe.RequestsClient(timeout=(CONNECT_SECONDS, read_seconds)),
    )


@contextmanager
def calling_stripe() -> Iterator[None]:
    """Turn the SDK's errors into the three that callers can act on."""
    try:
        yield
    except stripe.StripeError as error:
        status = error.http_status or 0
        logger.warning("Stripe answered %s: %s", status or "nothing", error.user_message)
        if status >= 500 or (status == 400 and isinstance(error, stripe.IdempotencyError)):
            raise IdempotencyKeySpent(TRY_AGAIN) from error
        if status in (400, 402, 404):
            raise Declined("Our payment provider refused that. The site's log says why.") from error
        if status in (401, 403):
            raise NoAnswer(NOT_SET_UP, code="payments_not_set_up") from error
        raise NoAnswer(TRY_AGAIN) from error


def id_of(value: object) -> str:
    """Stripe gives a related object as its id, or whole, or not at all."""
    return str(getattr(value, "id", value or ""))
