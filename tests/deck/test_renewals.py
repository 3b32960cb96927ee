from datetime import UTC, date, datetime, timedelta

import pytest
from pytest_django.asserts import assertContains

from deck import checkout, mail, reconciling, settlement
from deck.gateways import trial
from deck.models import Lease, Payment
from tests.billing import deliver, paid_order, post_event, session_of
from tests.factories import buy, make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("clock")]

RENEWAL = datetime(2026, 12, 18, 12, tzinfo=UTC)


@pytest.fixture
def game(db, clock):
    return make_game("Ember", ["RPG"], id=1, released_on=date(2025, 1, 1))


@pytest.fixture
def order(stripe, member, game):
    return paid_order(stripe, member, game, auto_renew=True)


def state(api):
    [lease] = api.get("/deck")["leases"]
    return lease["status"], lease["renewal"], lease["endsAt"][:10]


def subjects(mailoutbox):
    return [each.subject for each in mailoutbox]


def test_it_renews_at_the_first_price_and_stays_one_lease(stripe, order, api, clock, mailoutbox):
    assert state(api) == ("active", "on", "2026-12-18")
    clock.move_to(RENEWAL + timedelta(minutes=30))
    assert (state(api)[0], api.get("/deck/access/1")["active"]) == ("grace", True)
    clock.move_to(datetime(2027, 1, 20, tzinfo=UTC))
    stripe.catch_up()
    for event in reversed(stripe.undelivered * 2):
        post_event(event)
    assert state(api) == ("active", "on", "2027-02-18")
    assert [payment.amount_cents for payment in Payment.objects.all()] == [2400] * 3
    assert subjects(mailoutbox).count("Your lease of Ember has renewed") == 2


def test_a_renewal_whose_events_are_lost_is_found(stripe, order, api, clock):
    clock.move_to(RENEWAL + timedelta(hours=1))
    stripe.catch_up()
    reconciling.sync_due_orders()
    assert state(api) == ("active", "on", "2027-01-18")


def test_a_failed_renewal_has_three_days_one_mail_and_can_recover(
    stripe, order, api, clock, mailoutbox
):
    clock.move_to(RENEWAL)
    stripe.catch_up(cards_work=False)
    deliver(stripe)
    assert state(api) == ("grace", "past_due", "2026-12-18")
    assert subjects(mailoutbox)[1:] == ["We could not renew Ember"]
    clock.shift(timedelta(days=3))
    assert (state(api)[0], api.get("/deck/access/1")["active"]) == ("ended", False)
    clock.shift(timedelta(days=7))
    stripe.collect(stripe.all("invoice", status="open")[0])
    deliver(stripe)
    # A whole month from this payment: the days that the member was shut out are not sold.
    assert state(api) == ("active", "on", "2027-01-28")


@pytest.mark.parametrize("where", ["here", "in the portal"])
def test_stopping_keeps_what_is_paid_for_and_gives_no_grace(
    stripe, order, api, member_client, clock, where
):
    if where == "here":
        member_client.post(f"/deck/orders/{order.pk}/stop-renewing")
    else:
        assert member_client.post("/deck/cards").url.startswith(f"{stripe.url}/portal/cus_")
        stripe.cancel_in_portal(stripe.all("subscription")[0])
        deliver(stripe)
    assert state(api) == ("active", "stopping", "2026-12-18")
    api.post("/deck", {"gameId": 1, "leasePeriod": 1, "copies": 1, "autoRenew": True}, 409)
    member_client.post(f"/deck/orders/{order.pk}/resume")
    assert state(api)[1] == "on"
    api.post(f"/deck/orders/{order.pk}/stop-renewing", status=204)
    clock.move_to(RENEWAL)
    assert state(api)[0] == "ended"
    stripe.catch_up()
    deliver(stripe)
    assert (state(api)[1], Payment.objects.count()) == ("stopped", 1)


@pytest.mark.parametrize("was_tried", [True, False], ids=["failed", "not yet charged"])
def test_stopping_with_an_unpaid_renewal_cancels_at_once(stripe, order, api, clock, was_tried):
    clock.move_to(RENEWAL)
    if was_tried:
        stripe.catch_up(cards_work=False)
    api.post(f"/deck/orders/{order.pk}/stop-renewing", status=204)
    assert (state(api)[:2], stripe.all("subscription")[0]["status"]) == (
        ("ended", "stopped"),
        "canceled",
    )


def test_only_a_refund_of_the_latest_term_cancels_the_subscription(stripe, order, api, clock):
    clock.move_to(RENEWAL + timedelta(days=1))
    stripe.catch_up()
    earlier, latest = stripe.all("payment_intent")
    stripe.refund(earlier["id"], 2400)
    deliver(stripe)
    assert state(api) == ("active", "on", "2027-01-18")
    stripe.refund(latest["id"], 2400)
    deliver(stripe)
    assert (state(api)[:2], stripe.all("subscription")[0]["status"]) == (
        ("ended", "stopped"),
        "canceled",
    )


def test_a_second_subscription_is_refused_and_prepaid_time_stacks(
    stripe, order, member, game, api, clock
):
    lease = {"gameId": 1, "leasePeriod": 3, "copies": 1}
    assert api.post("/deck", lease | {"autoRenew": True}, 409)["code"] == "already_renewing"
    paid_order(stripe, member, game, months=3)
    clock.move_to(RENEWAL)
    stripe.catch_up()
    deliver(stripe)
    assert api.get("/deck/access/1")["endsAt"][:10] == "2027-04-18"


def test_a_first_invoice_of_the_wrong_amount_buys_nothing(stripe, member, game):
    stripe.pay(
        session_of(stripe, checkout.place_order(member, game, 1, 1, auto_renew=True)),
        amount_total=99,
    )
    deliver(stripe)
    assert (member.orders.get().status, Lease.objects.count()) == ("review", 0)


def test_the_week_before_the_end_is_mailed_once_unless_extended(member, game, clock, mailoutbox):
    buy(member, game, months=1)
    extended = make_game("Moss", id=2)
    for _ in range(2):
        buy(member, extended, months=1)
    mailoutbox.clear()
    for days, sent in [(22, 0), (1, 1), (1, 1)]:
        clock.shift(timedelta(days=days))
        mail.remind_of_endings()
        assert len(mailoutbox) == sent
    assert subjects(mailoutbox) == ["Your lease of Ember ends on 18 December"]


def test_a_renewal_is_announced_by_its_charge_however_far_off_its_term(
    stripe, member, game, clock, mailoutbox
):
    paid_order(stripe, member, game, months=12)
    paid_order(stripe, member, game, auto_renew=True)
    clock.shift(timedelta(days=24))
    for _ in range(2):
        mail.remind_of_endings()
        mail.announce_renewals()
    [announcement] = mailoutbox[2:]
    assert "On 18 December 2026, Ember is set to renew for 1 month at $24" in announcement.body


def test_the_test_checkout_renews_too_but_not_once_it_is_switched_off(
    member, game, api, member_client, clock, settings
):
    order = checkout.place_order(member, game, 1, 1, auto_renew=True)
    assertContains(member_client.get(order.checkout_url), "It renews every month")
    trial.pay(order)
    clock.move_to(RENEWAL)
    settlement.sync(order.pk)
    assert state(api) == ("active", "on", "2027-01-18")
    settings.TEST_PAYMENTS = False
    clock.shift(timedelta(days=40))
    reconciling.sync_due_orders()
    assert state(api) == ("ended", "stopped", "2027-01-18")


def test_only_one_checkout_for_a_renewing_lease_is_open_at_a_time(stripe, member, game):
    for months in (1, 3, 3):
        checkout.place_order(member, game, months, 1, auto_renew=True)
    assert [session["status"] for session in stripe.all("checkout.session")] == ["expired", "open"]


def test_the_lease_box_points_to_an_unpaid_renewal(stripe, order, member, client, clock):
    clock.move_to(RENEWAL + timedelta(days=5))
    stripe.catch_up(cards_work=False)
    deliver(stripe)
    client.force_login(member)
    assertContains(client.get("/games/1/ember"), "Your renewal of this game is unpaid")


def test_a_shut_account_is_charged_no_more(stripe, order, member):
    member.is_active = False
    member.save()
    reconciling.sync_due_orders()
    assert stripe.all("subscription")[0]["status"] == "canceled"


def test_a_lease_whose_extension_is_refunded_is_reminded_of_its_end(
    stripe, member, game, clock, mailoutbox
):
    _, extension = (paid_order(stripe, member, game) for _ in range(2))
    clock.shift(timedelta(days=25))
    mail.remind_of_endings()
    stripe.refund(extension.payments.get().payment_intent, 2400)
    deliver(stripe)
    mail.remind_of_endings()
    assert subjects(mailoutbox)[-1] == "Your lease of Ember ends on 18 December"
