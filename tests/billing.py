"""Fixtures and steps for the tests that go through the fake Stripe."""

import pytest
import stripe as sdk
from django.test import Client

from deck import checkout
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


def session_of(stripe, order):
    return stripe.objects["checkout.session"][order.session_id]


def paid_order(stripe, user, game, months=1, copies=1, **options):
    order = checkout.place_order(user, game, months, copies, **options)
    stripe.pay(session_of(stripe, order))
    deliver(stripe)
    order.refresh_from_db()
    return order
