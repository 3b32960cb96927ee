import socket
from datetime import timedelta

import pytest

from deck import checkout
from deck.gateways.stripe import client as stripe_client
from deck.gateways.stripe.inspecting import API_VERSION, NEEDED_EVENTS
from tests.billing import deliver, go_live, post_event
from tests.factories import make_game

KEY, ENDPOINT, SECRET = "Stripe key", "Webhook endpoint", "Webhook secret"
SITE = "https://attic.example"
OURS = {"url": f"{SITE}/stripe/webhook", "enabled_events": NEEDED_EVENTS}
OURS |= {"api_version": API_VERSION}


@pytest.fixture
def live(stripe, settings):
    go_live(stripe, settings)
    settings.SITE_URL = SITE
    return stripe


def an_event(stripe):
    stripe.emit("customer.created", {"id": "cus_1"})
    return stripe.undelivered.pop()


def test_a_site_without_stripe_is_told_what_to_set(expect):
    expect(KEY, "Failed", "STRIPE_SECRET_KEY")
    expect(ENDPOINT, "Could not tell", "key first")
    expect(SECRET, "Failed", "STRIPE_WEBHOOK_SECRET")


def test_only_the_live_key_of_an_activated_account_passes(expect, stripe, settings):
    expect(KEY, "Failed", "works, but it is a test key")
    go_live(stripe, settings)
    expect(KEY, "Passed")
    stripe.charges_enabled = False
    expect(KEY, "Failed", "does not let this account take payments")


def test_a_refused_key_fails_and_no_part_of_it_is_shown(expect, live, settings):
    settings.STRIPE_SECRET_KEY = "sk_live_rolledZq81Kx"
    live.expired_keys = {settings.STRIPE_SECRET_KEY}
    page = expect(KEY, "Failed", "has expired")
    assert "Zq81Kx" not in page
    assert settings.STRIPE_WEBHOOK_SECRET not in page
    expect(ENDPOINT, "Could not tell", "key first")


@pytest.mark.parametrize(("fault", "words"), [("500", "error 500"), ("hang up", "did not answer")])
def test_trouble_at_stripe_is_not_blamed_on_the_shop_nor_tried_again(expect, live, fault, words):
    for title in (KEY, ENDPOINT):
        live.faults = [fault] * 2
        expect(title, "Could not tell", words)


def test_a_silent_stripe_is_given_up_on(expect, live, settings, monkeypatch):
    monkeypatch.setattr(stripe_client, "IMPATIENT_READ_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.STRIPE_API_BASE = f"http://127.0.0.1:{silent.getsockname()[1]}"
        expect(KEY, "Could not tell", "did not answer")


def test_a_restricted_keys_missing_permissions_are_named(expect, live, settings):
    settings.STRIPE_SECRET_KEY = "rk_live_fake"
    live.forbidden = {f"POST {n}" for n in ("checkout", "customers", "coupons", "billing_portal")}
    live.forbidden |= {"GET disputes"}
    missing = "write Checkout Sessions, write customers, write coupons, write the customer portal"
    expect(KEY, "Failed", f"may not {missing}, read disputes.")
    live.forbidden = {"GET account", "GET webhook_endpoints"}
    expect(KEY, "Passed", "may not read whether the account is activated")
    expect(ENDPOINT, "Could not tell", "may not list", OURS["url"], API_VERSION, "refund.failed")
    assert not any(live.objects.values()), "checking makes nothing at Stripe"


@pytest.mark.parametrize(
    ("change", "state", "words"),
    [
        ({}, "Passed", OURS["url"]),
        ({"api_version": "2026-09-30.endive"}, "Passed", ""),
        ({"url": "https://me:hush@attic.example/stripe/webhook?key=hush"}, "Passed", ""),
        ({"url": f"{SITE}/stripe/webhook/?key=hush"}, "Failed", f"only `{SITE}/stripe/webhook/`"),
        ({"url": "https://other.example/hush"}, "Failed", "no live endpoint for this site"),
        ({"status": "disabled"}, "Failed", "disabled"),
        ({"enabled_events": NEEDED_EVENTS[:-1]}, "Failed", "not send `charge.dispute.closed`."),
        ({"enabled_events": ["*"]}, "Failed", "invoice.created"),
        ({"api_version": "2025-03-31.basil"}, "Failed", "2025-03-31.basil"),
        ({"api_version": "2020-08-27"}, "Failed", "2020-08-27"),
        ({"api_version": None}, "Could not tell", "account's API version"),
    ],
)
def test_the_endpoint_is_judged(expect, live, change, state, words):
    live.add_endpoint(**OURS | change)
    assert "hush" not in expect(ENDPOINT, state, words)


def test_the_endpoint_that_works_is_found_among_many(expect, live):
    live.add_endpoint(**OURS)
    for _ in range(12):
        live.add_endpoint(**OURS, status="disabled")
    expect(ENDPOINT, "Passed")


@pytest.mark.both_databases
def test_the_step_that_the_page_gives_proves_the_secret(expect, stripe, settings, member, clock):
    expect(SECRET, "Could not tell", "No event has arrived", "back link")
    checkout.give_up(checkout.place_order(member, make_game(), 1, 1))
    deliver(stripe)
    clock.shift(timedelta(hours=2))
    expect(SECRET, "Passed", "hours ago")
    post_event(an_event(stripe))
    expect(SECRET, "Passed", "arrived now")
    settings.STRIPE_WEBHOOK_SECRET = "whsec_next"
    expect(SECRET, "Could not tell", "No event has arrived")
    settings.STRIPE_WEBHOOK_SECRET = "we_123"
    expect(SECRET, "Failed", "not a signing secret")


def test_a_wrong_signature_casts_doubt_until_a_right_one_comes(expect, live, clock, client):
    post_event(an_event(live))
    clock.shift(1)
    client.post("/stripe/webhook")
    expect(SECRET, "Passed")
    post_event(an_event(live), secret="whsec_rolled")
    expect(SECRET, "Could not tell", "wrong or outdated signature")
    clock.shift(1)
    post_event(an_event(live))
    expect(SECRET, "Passed")


def test_the_sandboxs_secret_does_not_pass_under_a_live_key(expect, stripe, settings):
    late = an_event(stripe)
    go_live(stripe, settings)
    post_event(late)
    expect(SECRET, "Failed", "that of a test endpoint")
