import csv
from datetime import date, timedelta
from io import StringIO
from uuid import uuid4

import pytest
from django.db import IntegrityError, transaction
from pytest_django.asserts import assertContains

from deck import checkout, credit, figures, reconciling
from deck.models import CreditEntry, Lease, Order, OrderProblem, Payment
from tests.billing import deliver, paid_order, session_of
from tests.factories import make_game

pytestmark = pytest.mark.usefixtures("clock", "stripe")

QUEUE = "/admin/deck/orderproblem/"


@pytest.fixture
def game(db, clock):
    return make_game("=Ember", ["RPG"], id=1, released_on=date(2026, 1, 1))


@pytest.fixture
def payment(stripe, member, game):
    return paid_order(stripe, member, game).payments.get()


def decide(client, payment, **form):
    return client.post(
        f"/admin/deck/payment/{payment.pk}/refund/", {"key": uuid4()} | form, follow=True
    )


def test_a_partial_refund_sent_twice_counts_once_and_the_rest_ends_the_lease(
    stripe, staff_client, payment, mailoutbox
):
    key = uuid4()
    for _ in range(2):
        assertContains(decide(staff_client, payment, amount="4.50", key=key), "$4.50 is refunded")
    assert Lease.objects.get().status == "active"
    assertContains(
        decide(staff_client, payment, amount="19.51"), "At most $19.50 can still be refunded"
    )
    decide(staff_client, payment, amount="19.50")
    deliver(stripe)
    assert ([refund["amount"] for refund in stripe.all("refund")], Lease.objects.get().status) == (
        [450, 1950],
        "ended",
    )
    assert ["goes on" in each.body for each in mailoutbox[1:]] == [True, False]


@pytest.mark.parametrize(
    "faults", [["500"], ["500 after"], ["hang up after"] * 3, ["429"]], ids=str
)
def test_a_refund_that_stripe_does_not_confirm_goes_through_exactly_once(
    stripe, staff_client, payment, clock, faults
):
    # The three calls before it read the session, its refunds and its disputes.
    stripe.faults = ["", "", "", *faults]
    assertContains(decide(staff_client, payment, amount="10"), "is saved and will be sent")
    clock.shift(timedelta(minutes=5))
    reconciling.sync_due_orders()
    assert (
        [refund["amount"] for refund in stripe.all("refund")]
        == [Payment.objects.get().refunded_cents]
        == [1000]
    )
    assert Order.objects.get().sync_at is None


def test_a_held_payment_is_accepted_once(stripe, staff_client, member, game, clock):
    stripe.pay(session_of(stripe, checkout.place_order(member, game, 1, 1)), amount_total=2300)
    deliver(stripe)
    assertContains(staff_client.get(QUEUE), "Accept or refund")
    closing = staff_client.post(
        f"{QUEUE}{OrderProblem.objects.get().pk}/change/", {"answer": "Odd."}
    )
    assertContains(closing, "Accept or refund it")
    clock.shift(timedelta(days=2))
    decide(staff_client, Payment.objects.get(), accept=1)
    assertContains(decide(staff_client, Payment.objects.get(), accept=1), "not being held")
    assert (Order.objects.get().status, Lease.objects.get().starts_at.day) == ("paid", 20)


@pytest.mark.parametrize("granted", [1000, 5000], ids=["in part", "in full"])
def test_a_full_refund_gives_the_credit_back(stripe, staff_client, member, game, granted):
    credit.grant(member, granted, "A gift", key="gift")
    order = checkout.place_order(member, game, 1, 1, use_credit=True)
    if order.due_cents:
        stripe.pay(session_of(stripe, order))
        deliver(stripe)
    form = {"amount": 14} if order.due_cents else {"games": 1, "lines": order.lines.get().pk}
    decide(staff_client, Payment.objects.get(), **form)
    assert (credit.balance_of(member.pk), Lease.objects.get().status) == (granted, "ended")


@pytest.mark.both_databases
def test_credit_is_granted_once_and_never_edited_or_overdrawn(staff_client, member, api):
    def grant(amount, key):
        form = {"member": "MEMBER", "amount": amount, "note": "Sorry", "key": key}
        return staff_client.post("/admin/deck/creditentry/add/", form)

    grant("12.50", key := uuid4())
    grant("12.50", key)
    assertContains(grant("-13", uuid4()), "more than the member")
    assert api.get("/deck/credit") == {"balanceCents": 1250}
    entry = CreditEntry.objects.get()
    for page in ("change", "delete"):
        assert (
            staff_client.post(
                f"/admin/deck/creditentry/{entry.pk}/{page}/", {"post": "yes"}
            ).status_code
            == 403
        )
    with pytest.raises(IntegrityError), transaction.atomic():
        entry.save()


def test_amounts_are_read_only_and_curators_see_none(staff_client, curator_client, payment):
    rows = {"order": payment.order_id, "payment": payment.pk, "lease": Lease.objects.get().pk}
    for model, pk in rows.items():
        assertContains(staff_client.get(f"/admin/deck/{model}/{pk}/change/"), ">member<")
        assert (
            staff_client.post(f"/admin/deck/{model}/{pk}/change/", {"total_cents": 1}).status_code
            == 403
        )
    paths = [
        "order/figures",
        f"payment/{payment.pk}/refund",
        "payment",
        "orderproblem",
        "creditentry/add",
    ]
    assert {curator_client.get(f"/admin/deck/{path}/").status_code for path in paths} == {403}


@pytest.mark.both_databases
def test_the_charts_count_what_is_kept(stripe, staff_client, payment, friend, clock, settings):
    clock.shift(timedelta(days=1))
    returned = paid_order(stripe, friend, make_game("Moss", id=3)).payments.get()
    stripe.refund(returned.payment_intent, returned.amount_cents)
    stripe.refund(payment.payment_intent, 400)
    deliver(stripe)
    shown = figures.figures_for("days")
    assert [[bar.value for bar in bars[-3:]] for bars in (shown.revenue, shown.active_leases)] == [
        [0, 2000, 0],
        [0, 1, 1],
    ]
    assert [(bar.label, bar.value) for bar in shown.top_games] == [("=Ember", 2400)]
    assertContains(staff_client.get("/admin/deck/order/figures/?by=months"), "Revenue: $20")
    settings.STRIPE_IS_LIVE = True
    assert figures.figures_for("days").revenue_cents == 0


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("order", {"games": "'=Ember", "total": "24.00"}),
        ("payment", {"kept": "24.00"}),
        ("lease", {"game": "'=Ember"}),
    ],
)
@pytest.mark.both_databases
def test_exports_have_dollars_and_no_formula(staff_client, payment, model, expected):
    form = {"action": "export_csv", "select_across": 1, "_selected_action": "1", "index": 0}
    data = staff_client.post(f"/admin/deck/{model}/", form).getvalue().decode("utf-8-sig")
    [row] = csv.DictReader(StringIO(data))
    assert row.items() >= expected.items()


def test_staff_edit_the_policies_that_checkout_links_to(staff_client, client, game):
    staff_client.post(
        "/admin/support/policy/refunds/change/", {"title": "Refunds", "text": "# When\r\n<b>Always"}
    )
    assertContains(client.get(game.get_absolute_url()), 'href="/refunds">Refund Policy')
    assertContains(client.get("/refunds"), "<h2>When</h2><p>&lt;b&gt;Always</p>")
