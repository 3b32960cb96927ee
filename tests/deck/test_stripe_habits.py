"""Things that an account's settings, its staff and time can make Stripe do."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains

from crosshoc_site.privacy.erasing import erase
from deck import reconciling
from deck.models import OrderProblem, Payment
from tests.billing import deliver, paid_order
from tests.factories import make_game

pytestmark = pytest.mark.usefixtures("clock", "stripe", "game")

LEASE = {"gameId": 1, "leasePeriod": 1, "copies": 1}
RENEWAL = datetime(2026, 12, 18, 12, tzinfo=UTC)


@pytest.fixture
def game(db, clock):
    return make_game("Ember", ["RPG"], id=1, released_on=date(2025, 1, 1))


@pytest.fixture
def subscription(stripe, member, game):
    paid_order(stripe, member, game, auto_renew=True)
    return stripe.all("subscription")[0]


def test_an_account_with_managed_payments_can_sell(stripe, api):
    stripe.manages_payments_by_default = True
    assert api.post("/deck", LEASE, 201)["status"] == "open"


def test_an_unpaid_renewal_that_is_cancelled_in_the_portal_is_not_charged(
    stripe, subscription, clock
):
    clock.move_to(RENEWAL)
    stripe.catch_up(cards_work=False)
    stripe.cancel_in_portal(subscription)
    deliver(stripe)
    stripe.retry_invoices()
    assert len(stripe.all("invoice", status="paid")) == 1


@pytest.mark.parametrize(
    "forbidden",
    [
        *(f"GET {name}" for name in ("checkout", "payment_intents", "refunds", "disputes")),
        *(f"GET {name}" for name in ("subscriptions", "invoices", "invoice_payments", "events")),
        *("POST refunds", "DELETE subscriptions"),
    ],
)
def test_a_restricted_key_takes_no_money_that_it_could_not_follow_up(
    stripe, settings, api, caplog, forbidden
):
    settings.STRIPE_SECRET_KEY, stripe.forbidden = "rk_test_fake", {forbidden}
    assert api.post("/deck", LEASE, 503)["code"] == "payments_not_set_up"
    assert stripe.all("checkout.session") == []
    assert "STRIPE_SECRET_KEY may not" in caplog.text
    stripe.forbidden = set()
    api.post("/deck", LEASE, 201)
    stripe.reads.clear()
    api.post("/deck", LEASE | {"gameId": make_game().pk}, 201)
    assert stripe.reads == []


def test_an_old_subscription_costs_two_reads_a_day_and_its_first_refund_is_still_seen(
    stripe, subscription, clock
):
    clock.shift(timedelta(days=250))
    stripe.catch_up()
    deliver(stripe)
    clock.shift(timedelta(days=1))
    stripe.reads.clear()
    reconciling.sync_due_orders()
    assert (Payment.objects.count(), len(stripe.reads)) == (9, 2)
    stripe.refund(Payment.objects.all()[0].payment_intent, 500)
    deliver(stripe)
    assert Payment.objects.all()[0].refunded_cents == 500


def test_asking_again_reads_every_payment(stripe, subscription, staff_client):
    payment = Payment.objects.get()
    stripe.refund(payment.payment_intent, 500)
    form = {"action": "ask_provider", "_selected_action": payment.order_id}
    staff_client.post("/admin/deck/order/", form)
    assert Payment.objects.get().refunded_cents == 500


@pytest.mark.parametrize("items", [[500], [-500], [100] * 12], ids=["fee", "rebate", "two pages"])
def test_items_added_to_an_invoice_change_nothing_of_its_term(
    stripe, subscription, api, clock, items
):
    for amount in items:
        stripe.add_invoice_item(subscription, amount)
    clock.move_to(RENEWAL)
    stripe.catch_up()
    deliver(stripe)
    assert api.get("/deck/access/1")["endsAt"][:10] == "2027-01-18"
    assert Payment.objects.all()[1].amount_cents == 2400 + sum(items)
    assert Payment.objects.all()[1].order.renews_at.date() == date(2027, 1, 18)
    assert not OrderProblem.objects.exists()


@pytest.fixture
def run_tasks(settings):
    settings.TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}

    def run():
        for stored in DBTaskResult.objects.ready():
            stored.task.call(*stored.args_kwargs["args"], **stored.args_kwargs["kwargs"])
            stored.delete()

    return run


def test_a_deleted_member_goes_at_stripe_too_once_it_answers(
    stripe, member, game, clock, run_tasks
):
    paid_order(stripe, member, game)
    erase(member)
    stripe.faults = ["429"]
    run_tasks()
    assert len(stripe.all("customer")) == 1
    clock.shift(timedelta(hours=1))
    run_tasks()
    assert (stripe.all("customer"), DBTaskResult.objects.count()) == ([], 0)


def test_so_does_one_whose_customer_was_left_behind(
    stripe, member, friend, game, run_tasks, monkeypatch
):
    for user in (member, friend):
        paid_order(stripe, user, game)
    monkeypatch.setattr("deck.customers.forget", lambda user: None)
    erase(member)
    reconciling.walk_events_daily()
    run_tasks()
    assert [customer["email"] for customer in stripe.all("customer")] == [friend.email]


def test_a_custom_domain_is_reached_by_a_page_since_a_form_may_not_lead_there(
    stripe, member_client
):
    stripe.custom_domain = "https://pay.shop.example"
    for path, form in [("/deck/lease/1", {"months": 1, "copies": 1}), ("/deck/cards", {})]:
        page = member_client.post(path, form)
        assertContains(page, 'href="https://pay.shop.example/')
        assert page["Refresh"].startswith("0; url=https://pay.shop.example/")


@pytest.mark.parametrize("walked_before", [True, False])
@pytest.mark.parametrize("what", ["refund", "dispute"])
def test_money_that_went_back_is_found_after_its_event_is_gone(
    stripe, member, game, api, clock, what, walked_before
):
    payment = paid_order(stripe, member, game, months=12).payments.get()
    if walked_before:
        reconciling.walk_events_daily()
    if what == "refund":
        stripe.refund(payment.payment_intent, payment.amount_cents)
    else:
        stripe.dispute(payment.payment_intent, "lost")
    clock.shift(timedelta(days=100))
    reconciling.walk_events_daily()
    assert Payment.objects.get().leases.get().status == "ended"


def test_an_order_through_the_api_closes_an_unpaid_one_for_the_same_game(stripe, api):
    first = {"Idempotency-Key": "first"}
    api.post("/deck", LEASE, 201, **first)
    api.post("/deck", LEASE | {"gameId": make_game().pk}, 201)
    api.post("/deck", LEASE | {"copies": 2}, 201)
    assert api.post("/deck", LEASE, 201, **first)["status"] == "expired"
    assert [each["status"] for each in stripe.all("checkout.session")] == [
        "expired",
        "open",
        "open",
    ]
