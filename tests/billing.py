"""Fixtures and steps for the tests that go through the fake Stripe."""

import pytest
import stripe as sdk
from allauth.account.models import EmailAddress
from django.test import Client

from deck import checkout
from deck.models import DefaultAccess
from deck.quotes import quote_for
from tests.fake_stripe.server import WEBHOOK_SECRET, running, signed


@pytest.fixture(scope="session")
def _fake_stripe():
    with running() as fake:
        yield fake


@pytest.fixture
def stripe(_fake_stripe, settings, monkeypatch):
    _fake_stripe.reset()
    settings.STRIPE_SECRET_KEY, settings.STRIPE_API_BASE = "sk_test_fake", _fake_stripe.url
    settings.STRIPE_WEBHOOK_SECRET, settings.TEST_PAYMENTS = WEBHOOK_SECRET, False
    # The SDK retries as ever, but without waiting first.
    monkeypatch.setattr(sdk.HTTPClient, "_sleep_time_seconds", lambda *_: 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return _fake_stripe


def post_event(event, client=None, **signing):
    body, headers = signed(event, **signing)
    client = client or Client(enforce_csrf_checks=True)
    return client.post("/stripe/webhook", body, "application/json", headers=headers)


def deliver(stripe):
    while stripe.undelivered:
        assert post_event(stripe.undelivered.pop(0)).status_code == 200


def go_live(stripe, settings, *members):
    """Swap the key for a live one. Nothing of the sandbox can be seen with that."""
    stripe.reset()
    settings.STRIPE_SECRET_KEY, settings.STRIPE_IS_LIVE = "sk_live_fake", True
    stripe.livemode, settings.TEST_PAYMENTS = True, False
    DefaultAccess.objects.create(pk=1, access_instructions="Use the launcher.")
    for user in members:
        facts = {"email": user.email, "verified": True, "primary": True}
        EmailAddress.objects.update_or_create(facts, user=user)


def cart_order(user, games, copies=1):
    """A month of each, with whatever credit the member has."""
    items = [checkout.Item(game, quote_for(game, 1, copies)) for game in games]
    return checkout.order_basket(user, checkout.Basket(items, use_credit=True, is_cart=True))


def session_of(stripe, order):
    return stripe.objects["checkout.session"][order.session_id]


def pay_for(stripe, order):
    if order.due_cents:
        stripe.pay(session_of(stripe, order))
        deliver(stripe)
    order.refresh_from_db()
    return order


def paid_order(stripe, user, game, months=1, copies=1, **options):
    return pay_for(stripe, checkout.place_order(user, game, months, copies, **options))
