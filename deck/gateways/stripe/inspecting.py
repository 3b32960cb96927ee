"""Asks Stripe how the account is set up, while its owner waits. Nothing there is changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import stripe
from django.conf import settings

from deck.gateways.base import KeyRefused, NoAnswer
from deck.gateways.stripe import events, permissions
from deck.gateways.stripe.client import impatient_client

API_VERSION = stripe.api_version
# `refund.created` tells of the same refunds.
NEEDED_EVENTS = [name for name in events.TYPES if name != "charge.refunded"]


@dataclass(frozen=True)
class Endpoint:
    url: str
    is_enabled: bool
    events: frozenset[str]
    # None if it follows the account's default.
    version: str | None

    @property
    def missing_events(self) -> list[str]:
        return [name for name in NEEDED_EVENTS if not self._sends(name)]

    @property
    def holds_up_renewals(self) -> bool:
        """Stripe waits up to three days for this event to be answered before it charges."""
        return self._sends("invoice.created")

    @property
    def has_our_version(self) -> bool:
        """Versions with one name, after the date, differ only by additions."""
        return (self.version or "").partition(".")[2] == API_VERSION.partition(".")[2]

    def _sends(self, name: str) -> bool:
        return name in self.events or "*" in self.events


@contextmanager
def _asking() -> Iterator[None]:
    """In our own words, since Stripe's quote a part of the key."""
    try:
        yield
    except stripe.AuthenticationError as error:
        has_expired = getattr(error.error, "code", None) == "api_key_expired"
        why = "has expired" if has_expired else "is not one that it knows"
        raise KeyRefused(f"Stripe says that the key {why}.") from error
    except stripe.StripeError as error:
        what = f"answered with error {error.http_status}" if error.http_status else "did not answer"
        raise NoAnswer(f"Stripe {what}.") from error


@_asking()
def can_charge() -> bool | None:
    """None if the key may not read the account."""
    try:
        return impatient_client().v1.accounts.retrieve_current().charges_enabled
    except stripe.PermissionError:
        return None


@_asking()
def missing_permissions() -> list[str]:
    is_restricted = settings.STRIPE_SECRET_KEY.startswith("rk_")
    return permissions.all_missing(impatient_client()) if is_restricted else []


@_asking()
def endpoints() -> list[Endpoint] | None:
    """Those of the key's mode, or None if the key may not list them."""
    try:
        listed = impatient_client().v1.webhook_endpoints.list({"limit": 100})
    except stripe.PermissionError:
        return None
    return [
        Endpoint(e.url, e.status == "enabled", frozenset(e.enabled_events), e.api_version)
        for e in listed.auto_paging_iter()
    ]
