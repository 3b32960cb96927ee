"""Refunding some games of a cart: $24, $12 and $24, of which credit pays $10.01."""

from datetime import date
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertContains, assertNotContains

from catalog.models import Game
from crosshoc_site.privacy.erasing import obstacle_for
from deck import access, checkout, credit, figures, refunds, samples, settlement, shares
from deck.models import Lease, LeaseSeat, OrderProblem, Payment, Refund
from tests.billing import cart_order, deliver, pay_for, session_of
from tests.deck.test_staff import QUEUE, decide
from tests.factories import Api, make_game
from tests.migrating import run_step

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def games(db, clock):
    kinds = {1: ("Ember", "RPG"), 3: ("Moss", "Puzzle"), 4: ("Ash", "RPG")}
    return [
        make_game(title, [genre], id=pk, released_on=date(2025, 1, 1))
        for pk, (title, genre) in kinds.items()
    ]


@pytest.fixture
def payment(stripe, member, games):
    credit.grant(member, 1001, "A gift", key="gift")
    return pay_for(stripe, cart_order(member, games)).payments.get()


def ids(payment, *titles):
    return [payment.order.lines.get(title=title).pk for title in titles]


def running():
    return sorted(Lease.objects.active().values_list("line__title", flat=True))


def refund_games(staff_client, payment, *titles, **form):
    return decide(staff_client, payment, games=1, lines=ids(payment, *titles), **form)


def to_card(stripe):
    return [refund["amount"] for refund in stripe.all("refund")]


@given(st.lists(st.integers(1200, 220_500), min_size=1, max_size=50), st.fractions(0, 1))
def test_shares_add_up_and_each_is_within_a_cent_of_its_proportion(prices, part):
    cents = int(sum(prices) * part)
    parts = shares.split(cents, prices)
    assert sum(parts) == cents
    for share, price in zip(parts, prices, strict=True):
        assert abs(share * sum(prices) - cents * price) < sum(prices)
        assert 0 <= share <= price


def test_a_member_asks_for_one_game_and_staff_refund_just_that(
    stripe, payment, member, member_client, staff_client, mailoutbox
):
    page, receipt = payment.order.get_absolute_url(), payment.get_absolute_url()
    assertContains(member_client.get(page), "$10 to the card and $2 as store credit")
    unticked = member_client.post(receipt, {"reason": "Too slow"})
    assertContains(unticked, "Tick the games", status_code=422)
    assertContains(unticked, "Too slow", status_code=422)
    [moss] = ids(payment, "Moss")
    member_client.post(receipt, {"lines": moss, "reason": "Too slow"})
    assertContains(member_client.get(page), "Refund asked for", 1)
    inbox = "/admin/support/thread/?kind=due"
    assertContains(staff_client.get(inbox), "Refund of Moss")
    form = staff_client.get(f"/admin/deck/payment/{payment.pk}/refund/")
    assertContains(form, f'id="line-{moss}" checked')

    key = uuid4()
    for _ in range(2):
        assertContains(refund_games(staff_client, payment, "Moss", key=key), "Moss is refunded")
    deliver(stripe)

    assert (to_card(stripe), credit.balance_of(member.pk)) == ([1000], 200)
    assert (running(), Game.objects.get(pk=3).lease_count) == (["Ash", "Ember"], 0)
    shown = figures.figures_for("days")
    assert (shown.revenue_cents, shown.active_leases[-1].value) == (3999, 2)
    assert [bar.label for bar in shown.top_games] == ["Ember", "Ash"]
    [mail] = [each for each in mailoutbox[1:] if each.to == [member.email]]
    assert all(words in mail.body for words in ("$10 has now", "$2 of store credit", "Moss: the"))
    assertNotContains(staff_client.get(inbox), "Refund of Moss")
    assertContains(member_client.get("/deck/orders"), "Partly refunded")
    assertContains(refund_games(staff_client, payment, "Moss"), "has been already")


@pytest.mark.parametrize("goodwill", [0, 3333])
def test_game_by_game_everything_comes_back_to_the_cent(
    stripe, payment, member, staff_client, goodwill
):
    if goodwill:
        decide(staff_client, payment, amount="33.33")
    for title, left in [("Ash", ["Ember", "Moss"]), ("Ember", ["Moss"]), ("Moss", [])]:
        refund_games(staff_client, payment, title)
        assert running() == left
    assert (sum(to_card(stripe)), credit.balance_of(member.pk)) == (4999, 1001)
    assert Payment.objects.get().revoked_at


def test_a_game_that_credit_paid_for_needs_no_stripe(stripe, member, games, staff_client):
    credit.grant(member, 6000, "A prize", key="prize")
    payment = cart_order(member, games).payments.get()
    refund_games(staff_client, payment, "Moss", "Ash")
    settlement.sync(payment.order_id)
    assert (running(), credit.balance_of(member.pk), to_card(stripe)) == (["Ember"], 3600, [])


def test_its_seats_go_and_those_of_the_other_games_stay(
    stripe, member, friend, games, staff_client
):
    payment = pay_for(stripe, cart_order(member, games, copies=2)).payments.get()
    for game in games[:2]:
        access.take_seat(friend, access.invite(member, game, 2).token)
    refund_games(staff_client, payment, "Moss")
    assert [Api(friend).get(f"/deck/access/{pk}")["active"] for pk in (1, 3)] == [True, False]
    assert LeaseSeat.objects.get().game_id == 1
    assert friend.notifications.get().text.startswith("You no longer have a seat in Moss,")


def test_the_orders_page_shows_the_credit_that_makes_up_its_total(payment, member_client):
    assertContains(member_client.get(payment.order.get_absolute_url()), "−$10.01")


def test_a_refund_of_one_game_that_fails_can_be_made_again(stripe, payment, member, staff_client):
    refund_games(staff_client, payment, "Moss")
    stripe.end_refund(stripe.all("refund")[0], "failed")
    deliver(stripe)
    assert (len(running()), credit.balance_of(member.pk)) == (3, 0)
    refund_games(staff_client, payment, "Moss")
    assert (len(running()), credit.balance_of(member.pk), to_card(stripe)) == (2, 200, [1000] * 2)


def test_a_dashboard_refund_of_exactly_one_games_share_ends_that_game(stripe, payment, member):
    refund = stripe.refund(payment.payment_intent, 1000, status="pending")
    deliver(stripe)
    assert len(running()) == 3
    stripe.end_refund(refund, "succeeded")
    deliver(stripe)
    assert (running(), credit.balance_of(member.pk)) == (["Ash", "Ember"], 200)
    assert not OrderProblem.objects.exists()


def test_staff_say_what_any_other_dashboard_refund_was_for(stripe, payment, member, staff_client):
    stripe.refund(payment.payment_intent, 2400)
    deliver(stripe)
    assert len(running()) == 3
    assertContains(staff_client.get(QUEUE), "$24 went back")
    for words in ("now counts as", "named already"):
        form = {"place": Refund.objects.get().pk, "lines": ids(payment, "Ember")}
        assertContains(decide(staff_client, payment, **form), words)
    assert (running(), to_card(stripe)) == (["Ash", "Moss"], [2400])
    assert credit.balance_of(member.pk) == 400
    assertNotContains(staff_client.get(QUEUE), "$24 went back")


def test_through_the_api(payment, api, staff, friend):
    order = f"/deck/orders/{payment.order_id}"
    ask, [moss, ash] = f"{order}/refund-requests", ids(payment, "Moss", "Ash")
    for body, status in [
        ({"reason": " "}, 422),
        ({"reason": "Slow", "lineIds": []}, 422),
        ({"reason": "Slow", "lineIds": [moss, 10**30]}, 409),
    ]:
        api.post(ask, body, status)
    Api(friend).post(ask, {"reason": "Slow"}, 404)
    for _ in range(2):
        api.post(ask, {"reason": "Slow", "lineIds": [moss, ash]}, 201)
    refunds.refund_lines(payment, [moss], key=uuid4(), by=staff)
    assert [(line["gameId"], line["refund"]) for line in api.get(order)["lines"]] == [
        (1, "none"),
        (3, "refunded"),
        (4, "asked"),
    ]
    assert payment.refund_requests.get().closed_at is None


def test_the_demos_order_has_a_game_in_each_state(member, staff, games, api):
    make_game(id=5)
    Game.objects.update(is_sample=True)
    samples.create_stock_and_orders(member, staff)
    lines = api.get(f"/deck/orders/{member.orders.get().pk}")["lines"]
    assert [line["refund"] for line in lines] == ["none", "refunded", "asked"]


def test_a_held_payment_that_is_refunded_keeps_nobody_waiting(stripe, member, games, staff_client):
    stripe.pay(session_of(stripe, checkout.place_order(member, games[0], 1, 1)), amount_total=900)
    deliver(stripe)
    decide(staff_client, Payment.objects.get(), amount=9)
    assert obstacle_for(member) == ""


@pytest.mark.parametrize(("was_settled", "left"), [(False, 3), (True, 0)])
def test_a_lease_that_was_stored_as_ended_returns_unless_staff_paid_another_way(
    stripe, payment, monkeypatch, was_settled, left
):
    refund = stripe.refund(payment.payment_intent, payment.amount_cents)
    deliver(stripe)
    stripe.end_refund(refund, "failed")
    failure = payment.problems.create(order=payment.order, kind="failed", key=refund["id"])
    if was_settled:
        refunds.close(failure, "Sent a cheque.")
    Refund.objects.all().delete()
    Lease.objects.update(owed_from=None)

    monkeypatch.setattr(Payment, "concerns", Payment.problems, raising=False)
    run_step("deck.migrations.0005_what_is_owed")
    deliver(stripe)

    assert len(running()) == left
