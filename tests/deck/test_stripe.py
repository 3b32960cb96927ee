"""Prepaid orders through the real SDK, and everything that can go wrong on the way."""

import socket
import time
from datetime import UTC, date, datetime, timedelta
from io import StringIO

import pytest
import stripe as sdk
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command
from pytest_django.asserts import assertContains, assertNotContains

from deck import checkout, credit, reconciling, settlement
from deck.gateways.stripe import client as stripe_client
from deck.gateways.stripe.gateway import StripeGateway
from deck.models import DefaultAccess, Lease, Order, OrderProblem, Payment, ProcessedEvent
from tests.billing import deliver, paid_order, post_event, session_of
from tests.factories import make_game
from tests.fake_stripe.server import signed

pytestmark = pytest.mark.usefixtures("clock", "stripe", "game")

LEASE = {"gameId": 1, "leasePeriod": 6, "copies": 2}


@pytest.fixture
def game(db, clock):
    return make_game("Ember", ["RPG"], id=1, released_on=date(2025, 1, 1))


@pytest.fixture
def order(api, stripe, game):
    return Order.objects.get(pk=api.post("/deck", LEASE, 201)["orderId"])


def statuses(api):
    return [lease["status"] for lease in api.get("/deck")["leases"]]


def test_the_fake_refuses_a_parameter_that_it_does_not_know():
    with pytest.raises(sdk.InvalidRequestError, match="unknown parameter: payment_method_types"):
        stripe_client.client().v1.checkout.sessions.create({"payment_method_types": ["card"]})


def test_a_checkout_is_for_the_quote_and_its_event_grants_the_lease(stripe, order, api, mailoutbox):
    session = session_of(stripe, order)
    assert (session["amount_total"], session["currency"], order.checkout_url) == (
        26_000,
        "usd",
        session["url"],
    )
    assert all(
        f"/{page})" in session["custom_text"]["submit"]["message"]
        for page in ("terms", "privacy", "refunds")
    )
    stripe.pay(session)
    [event] = stripe.undelivered
    assert statuses(api) == []

    answers = [post_event(each).json() for each in (event, event, event | {"id": "evt_again"})]

    assert [answer["applied"] for answer in answers] == [True, False, True]
    assert api.get("/deck/access/1") == {"active": True, "endsAt": "2027-05-18T12:00:00.000Z"}
    assert (Payment.objects.get().amount_cents, Lease.objects.count()) == (26_000, 1)
    [mail] = mailoutbox
    assert "Ember: 6 months · 2 copies, 18 Nov 2026 to 18 May 2027" in mail.body


def test_an_event_is_never_believed(stripe, order):
    stripe.emit(
        "checkout.session.completed", session_of(stripe, order) | {"payment_status": "paid"}
    )
    deliver(stripe)
    assert not Payment.objects.exists()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda event: signed(event, secret="whsec_other"),
        lambda event: signed(event, timestamp=int(time.time()) - 301),
        lambda event: (signed(event)[0] + " ", signed(event)[1]),
        lambda event: (signed(event)[0], {}),
        lambda event: (signed(event)[0], {"Stripe-Signature": "t=x,v1"}),
        lambda event: (signed(event)[0], {"Stripe-Signature": f"t={int(time.time())},v1=é"}),
        lambda event: (b"\xff", signed(event)[1]),
        lambda event: signed([event]),
        lambda event: signed({"id": "evt_1", "object": "event", "type": "invoice.paid"}),
    ],
)
def test_a_bad_signature_or_body_is_400_and_changes_nothing(stripe, order, client, spoil):
    stripe.pay(session_of(stripe, order))
    body, headers = spoil(stripe.undelivered[0])
    assert (
        client.post("/stripe/webhook", body, "application/json", headers=headers).status_code == 400
    )
    assert (Order.objects.get().status, ProcessedEvent.objects.count()) == ("open", 0)


def test_events_about_other_things_are_accepted_and_left(stripe):
    stripe.emit("customer.created", {"id": "cus_9"})
    stripe.emit("invoice.paid", {"id": "in_9", "parent": None, "metadata": {"order": "17"}})
    stripe.emit("refund.created", {"id": "re_9", "payment_intent": "pi_9"})
    assert [post_event(event).json() for event in stripe.undelivered] == [{"applied": False}] * 3


def test_the_webhook_asks_for_a_resend_while_stripe_or_its_secret_is_missing(
    stripe, order, settings
):
    stripe.pay(session_of(stripe, order))
    stripe.faults = ["500"] * 3
    assert post_event(stripe.undelivered[0]).status_code == 503
    deliver(stripe)
    assert Lease.objects.count() == 1
    settings.STRIPE_WEBHOOK_SECRET = ""
    assert post_event(stripe.all("event")[0], secret="").status_code == 503


@pytest.mark.parametrize("succeeds", [True, False])
def test_the_return_page_says_confirming_until_the_outcome_is_known(
    stripe, order, member_client, succeeds
):
    back, session = f"/deck/orders/{order.pk}/return", session_of(stripe, order)

    def poll():
        return member_client.get(back, headers={"HX-Request": "true"})

    assertContains(member_client.get(back), "Confirming your payment")
    stripe.pay(session, delayed=True)
    stripe.faults = ["429"]
    assert [poll().status_code, poll().status_code] == [204, 204]
    assert member_client.post("/deck/lease/1", {"months": 6, "copies": 2}).url == back
    stripe.end_delay(session, succeeds=succeeds)
    page = member_client.get(poll()["HX-Redirect"])
    assertContains(page, "Ember is in your Deck" if succeeds else "did not go through")
    assert Lease.objects.count() == succeeds


def test_events_that_never_come_are_made_up_for(stripe, order, api, clock):
    stripe.pay(session := session_of(stripe, order))
    clock.shift(timedelta(minutes=5))
    reconciling.sync_due_orders()
    assert statuses(api) == ["active"]
    stripe.refund(session["payment_intent"], 26_000)
    reconciling.walk_events_daily()
    assert statuses(api) == ["ended"]


def test_the_command_reconciles_and_fails_when_stripe_does(stripe, order):
    stripe.pay(session_of(stripe, order))
    stripe.faults = ["429"] * 2
    with pytest.raises(CommandError, match="Run this again"):
        call_command("reconcile_payments")
    call_command("reconcile_payments", stdout=(output := StringIO()))
    assert (output.getvalue(), Lease.objects.count()) == (
        "Orders checked: 1. Missed events applied: 1.\n",
        1,
    )


def test_a_refund_that_arrives_before_its_payment_leaves_no_lease_running(stripe, order, api):
    stripe.pay(session := session_of(stripe, order))
    stripe.refund(session["payment_intent"], 26_000)
    post_event(stripe.undelivered.pop())
    assert statuses(api) == ["ended"]
    deliver(stripe)
    assert (statuses(api), Payment.objects.count()) == (["ended"], 1)


@pytest.mark.parametrize(
    ("faults", "sessions"),
    [
        (["429"], 1),
        (["500"], 1),
        (["500 after"], 2),
        (["hang up after"] * 3, 1),
    ],
    ids=str,
)
def test_stripe_failing_is_explained_and_the_next_click_works(stripe, api, faults, sessions):
    stripe.faults = ["", *faults]
    assert "try again" in api.post("/deck", LEASE, 503)["message"]
    stripe.faults = []
    address = api.post("/deck", LEASE, 201)["checkoutUrl"]
    assert (
        api.post("/deck", LEASE, 201)["checkoutUrl"]
        == address
        == stripe.all("checkout.session")[-1]["url"]
    )
    assert (Order.objects.count(), len(stripe.all("checkout.session"))) == (1, sessions)


def test_a_stripe_that_never_answers_is_given_up_on(stripe, api, settings, monkeypatch, request):
    request.addfinalizer(stripe_client._client.cache_clear)
    with socket.create_server(("127.0.0.1", 0)) as silent, monkeypatch.context() as patch:
        patch.setattr(stripe_client, "READ_SECONDS", 0.02)
        settings.STRIPE_API_BASE = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert "try again" in api.post("/deck", LEASE, 503)["message"]
    settings.STRIPE_API_BASE = stripe.url
    address = api.post("/deck", LEASE, 201)["checkoutUrl"]
    assert [session["url"] for session in stripe.all("checkout.session")] == [address]
    assert Order.objects.count() == 1


class Died(BaseException):
    pass


def die_after(monkeypatch, owner, name):
    real = getattr(owner, name)

    def dying(*arguments):
        monkeypatch.setattr(owner, name, real)
        real(*arguments)
        raise Died

    monkeypatch.setattr(owner, name, dying)


def test_dying_before_a_commit_loses_and_doubles_nothing(stripe, member, game, monkeypatch):
    die_after(monkeypatch, StripeGateway, "open_session")
    with pytest.raises(Died):
        checkout.place_order(member, game, 1, 1)
    order = checkout.place_order(member, game, 1, 1)
    [session] = stripe.all("checkout.session")
    stripe.pay(session)
    die_after(monkeypatch, settlement, "_apply")
    with pytest.raises(Died):
        post_event(stripe.undelivered[0])
    assert not Payment.objects.exists()
    deliver(stripe)
    assert Lease.objects.get().line.order == order


def test_a_session_that_we_never_stored_still_counts_if_it_is_paid(
    stripe, member, game, monkeypatch
):
    die_after(monkeypatch, StripeGateway, "open_session")
    with pytest.raises(Died):
        checkout.place_order(member, game, 1, 1)
    stripe.pay(stripe.all("checkout.session")[0])
    deliver(stripe)
    assert Lease.objects.get().status == "active"


@pytest.mark.parametrize(
    ("tampered", "words"),
    [
        ({"amount_total": 100}, "$1 was paid, but $260 was due."),
        ({"currency": "jpy"}, "26,000 minor units of JPY was paid"),
        ({"customer": "cus_other"}, "another Stripe customer"),
        ({"livemode": True}, "is a test"),
    ],
)
def test_a_payment_that_differs_is_recorded_held_and_queued(stripe, order, tampered, words):
    stripe.pay(session_of(stripe, order), **tampered)
    deliver(stripe)
    assert (Order.objects.get().status, Payment.objects.get().is_held, Lease.objects.count()) == (
        "review",
        True,
        0,
    )
    assert words in OrderProblem.objects.get().details


def test_the_year_turning_after_the_quote_changes_no_price(stripe, member, game, api, clock):
    clock.move_to(datetime(2026, 12, 31, 23, 50, tzinfo=UTC))
    order = checkout.place_order(member, game, 1, 1)
    clock.shift(timedelta(minutes=20))
    stripe.pay(session_of(stripe, order))
    deliver(stripe)
    assert api.get("/games/1/quote?leasePeriod=1")["totalCents"] == 2100
    assert [(each["totalCents"], each["status"]) for each in api.get("/deck")["leases"]] == [
        (2400, "active")
    ]


def test_a_refund_ends_only_its_own_payments_time_and_the_next_moves_up(
    stripe, member, game, api, clock
):
    first, _ = paid_order(stripe, member, game), paid_order(stripe, member, game, months=3)
    intent = first.payments.get().payment_intent
    clock.shift(timedelta(days=2))
    stripe.refund(intent, 1000)
    rest = stripe.refund(intent, 1400, status="pending")
    deliver(stripe)
    assert statuses(api) == ["scheduled", "active"]
    stripe.end_refund(rest, "succeeded")
    deliver(stripe)
    assert statuses(api) == ["active", "ended"]
    assert api.get("/deck/access/1")["endsAt"] == "2027-02-20T12:00:00.000Z"
    stripe.end_refund(rest, "failed")
    deliver(stripe)
    assert OrderProblem.objects.get().kind == "failed"


@pytest.mark.parametrize(
    ("opened_as", "during", "outcome", "after"),
    [
        ("needs_response", "suspended", "won", "active"),
        ("needs_response", "suspended", "lost", "ended"),
        ("some_new_status", "suspended", "won", "active"),
        ("warning_needs_response", "active", "warning_closed", "active"),
    ],
)
def test_a_dispute_suspends_until_it_is_decided(
    stripe, member, game, api, opened_as, during, outcome, after
):
    dispute = stripe.dispute(
        paid_order(stripe, member, game).payments.get().payment_intent, opened_as
    )
    deliver(stripe)
    assert (statuses(api), api.get("/deck/access/1")["active"]) == ([during], during == "active")
    stripe.move_dispute(dispute, outcome)
    deliver(stripe)
    assert (statuses(api), OrderProblem.objects.get().kind) == ([after], "dispute")


def test_going_back_from_stripe_closes_the_session_and_frees_the_credit(
    stripe, member, game, member_client
):
    credit.grant(member, 1000, "A gift", key="gift")
    order = checkout.place_order(member, game, 1, 1, use_credit=True)
    session = session_of(stripe, order)
    assert (session["amount_total"], credit.balance_of(member.pk)) == (1400, 0)
    assertContains(member_client.get(session["cancel_url"], follow=True), "nothing was charged")
    assert (session["status"], credit.balance_of(member.pk)) == ("expired", 1000)


def test_a_customer_deleted_at_stripe_is_made_anew(stripe, order, api):
    stripe.objects["customer"].clear()
    api.post("/deck", LEASE | {"copies": 1}, 503)
    api.post("/deck", LEASE | {"copies": 1}, 201)
    assert len(stripe.all("customer")) == 1


def test_a_live_key_needs_access_instructions_and_a_verified_address(
    stripe, settings, api, member_client, mailoutbox
):
    settings.STRIPE_SECRET_KEY, settings.STRIPE_IS_LIVE, stripe.livemode = (
        "sk_live_fake",
        True,
        True,
    )
    assert api.post("/deck", LEASE, 409)["code"] == "no_access_instructions"
    assertNotContains(member_client.get("/games/1/ember"), "Add to My Deck")
    DefaultAccess.objects.create(pk=1, access_instructions="Use the launcher.")
    assert api.post("/deck", LEASE, 403)["code"] == "email_not_verified"

    member_client.post(member_client.post("/deck/lease/1", {"months": 6, "copies": 2}).url)
    [link] = [word for word in mailoutbox[0].body.split() if word.startswith(settings.SITE_URL)]
    assertContains(member_client.get(link), "Yes, that is me")
    assert member_client.post(link).url == "/games/1/ember?months=6&copies=2#lease"
    assert EmailAddress.objects.get().verified
    assert api.post("/deck", LEASE, 201)["checkoutUrl"].startswith(stripe.url)


def test_the_back_link_does_not_say_unpaid_while_stripe_cannot_be_asked(
    stripe, order, member_client
):
    stripe.pay(session := session_of(stripe, order))
    stripe.faults = ["429"] * 2
    assertContains(member_client.get(session["cancel_url"], follow=True), "Confirming your payment")
