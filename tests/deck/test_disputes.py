"""Money that goes back and forth, and the time that follows it."""

from datetime import date, timedelta

import pytest

from deck import checkout, credit, figures, refunds
from deck.access import playable_until
from deck.models import Lease, OrderProblem, Payment
from tests.billing import cart_order, deliver, paid_order, pay_for, session_of
from tests.factories import make_game

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def game(db, clock):
    return make_game("Ember", ["RPG"], id=1, released_on=date(2025, 1, 1))


@pytest.fixture
def intent(stripe, member, game, clock):
    """Of a lease from 18 November to 18 December, which has 20 days left."""
    order = paid_order(stripe, member, game)
    clock.shift(timedelta(days=10))
    return order.payments.get().payment_intent


def play_ends(member):
    until = playable_until(member, 1)
    return until and str(until.date())


def move(stripe, dispute, status):
    stripe.move_dispute(dispute, status)
    deliver(stripe)


@pytest.mark.parametrize(("days", "ends"), [(5, "2026-12-23"), (60, "2027-02-16")])
def test_the_days_of_a_dispute_that_the_shop_wins_are_given_back(
    stripe, intent, member, clock, mailoutbox, days, ends
):
    dispute = stripe.dispute(intent)
    deliver(stripe)
    assert figures.figures_for("days").active_leases[-1].value == 0
    clock.shift(timedelta(days=days))
    for _ in range(2):
        move(stripe, dispute, "won")
    assert play_ends(member) == ends
    assert [each.subject for each in mailoutbox[1:]] == ["Your lease of Ember is back"]


@pytest.mark.parametrize("days", [5, 30], ids=["still waiting", "running by then"])
def test_those_days_never_overlap_the_next_lease(stripe, intent, member, game, clock, days):
    paid_order(stripe, member, game)
    dispute = stripe.dispute(intent)
    deliver(stripe)
    clock.shift(timedelta(days=days))
    move(stripe, dispute, "won")
    assert play_ends(member) == {5: "2027-01-23", 30: "2027-02-07"}[days]
    assert Lease.objects.active().count() == 1


def test_a_lease_that_comes_back_without_its_seats_says_so(stripe, member, game, mailoutbox):
    order = paid_order(stripe, member, game, copies=2)
    dispute = stripe.dispute(order.payments.get().payment_intent)
    for status in ("lost", "won"):
        move(stripe, dispute, status)
    assert "Give out any seats that ended with it again" in mailoutbox[-1].body


def test_a_loss_that_is_won_on_appeal_brings_back_the_lease_and_the_revenue(
    stripe, intent, member, clock
):
    dispute, seen = stripe.dispute(intent), []
    deliver(stripe)
    for status in ("lost", "appeal_needs_response", "appeal_under_review", "won"):
        clock.shift(timedelta(days=1))
        move(stripe, dispute, status)
        seen.append((play_ends(member), figures.figures_for("days").revenue_cents))
    assert seen == [(None, 0)] * 3 + [("2026-12-22", 2400)]


def test_an_inquiry_that_escalates_comes_before_the_staff_again(stripe, intent, member):
    dispute = stripe.dispute(intent, "warning_needs_response")
    deliver(stripe)
    refunds.close(OrderProblem.objects.get(), "Answered.")
    move(stripe, dispute, "needs_response")
    assert "(needs response)" in OrderProblem.objects.get(closed_at=None).details
    assert play_ends(member) is None


@pytest.mark.parametrize(
    ("amount", "statuses", "to_place"),
    [(1200, ["active", "ended"], False), (500, ["active", "active"], True)],
    ids=["one game's price", "no game's price"],
)
def test_a_dispute_over_a_part_loses_only_that_part(
    stripe, member, game, amount, statuses, to_place
):
    games = [game, make_game("Moss", ["Puzzle"], id=3, released_on=date(2025, 1, 1))]
    payment = pay_for(stripe, cart_order(member, games)).payments.get()
    move(stripe, stripe.dispute(payment.payment_intent, amount=amount), "lost")
    assert [lease.status for lease in Lease.objects.order_by("game")] == statuses
    assert figures.figures_for("days").revenue_cents == 3600 - amount
    assert Payment.objects.get().kept_cents == 3600 - amount
    assert OrderProblem.objects.filter(kind="part").exists() == to_place


@pytest.mark.parametrize("spent", [0, 700])
def test_a_refund_that_fails_brings_the_lease_back_and_takes_its_credit_again(
    stripe, member, game, clock, spent
):
    credit.grant(member, 1000, "A gift", key="gift")
    intent = paid_order(stripe, member, game, use_credit=True).payments.get().payment_intent
    refund = stripe.refund(intent, 1400)
    deliver(stripe)
    if spent:
        credit.grant(member, -spent, "Spent", key="spent")
    clock.shift(timedelta(days=4))
    stripe.end_refund(refund, "failed")
    deliver(stripe)
    assert (play_ends(member), credit.balance_of(member.pk)) == ("2026-12-22", 0)
    assert OrderProblem.objects.get().kind == "failed"
    stripe.refund(intent, 1400)
    deliver(stripe)
    assert (play_ends(member), credit.balance_of(member.pk)) == (None, 1000 - spent)


def test_a_held_payment_whose_refund_fails_is_held_again_with_its_credit(stripe, member, game):
    credit.grant(member, 1000, "A gift", key="gift")
    order = checkout.place_order(member, game, 1, 1, use_credit=True)
    stripe.pay(session_of(stripe, order), amount_total=777)
    deliver(stripe)
    refund = stripe.refund(order.payments.get().payment_intent, 777)
    deliver(stripe)
    assert credit.balance_of(member.pk) == 1000
    stripe.end_refund(refund, "failed")
    deliver(stripe)
    order.refresh_from_db()
    assert (order.status, credit.balance_of(member.pk), play_ends(member)) == ("review", 0, None)
    assert OrderProblem.objects.get(kind=OrderProblem.Kind.MISMATCH).closed_at is None
    refunds.accept(order.payments.get())
    assert (play_ends(member), credit.balance_of(member.pk)) == ("2026-12-18", 0)
