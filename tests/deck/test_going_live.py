"""What was bought with test money is worth nothing once the site has a live key."""

from datetime import date, timedelta

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from crosshoc_site.privacy.erasing import erase
from deck import access, checkout, credit, figures, mail, reconciling, settlement
from deck.gateways import trial
from deck.models import Lease, LeaseSeat, Order
from reviews.services import write_review
from tests.billing import go_live, paid_order, pay_for
from tests.factories import Api, make_game

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def game(db, clock):
    return make_game("Ember", ["RPG"], id=1, released_on=date(2025, 1, 1))


@pytest.fixture(params=["test checkout", "test key"])
def pay(request, stripe, settings):
    if request.param == "test key":
        return lambda order: pay_for(stripe, order)
    settings.STRIPE_SECRET_KEY, settings.TEST_PAYMENTS = "", True
    return lambda order: (trial.pay(order), settlement.sync(order.pk))


def test_a_test_lease_gives_nothing_and_counts_nowhere(
    pay, stripe, settings, member, friend, game, api, member_client, clock, mailoutbox
):
    pay(checkout.place_order(member, game, 1, 2, auto_renew=True))
    access.take_seat(friend, access.invite(member, game, 2).token)
    write_review(member, game.pk, 9, "Good.")
    go_live(stripe, settings, member)

    assert [each.get("/deck/access/1")["active"] for each in (api, Api(friend))] == [False] * 2
    assert api.get("/deck")["leases"][0]["status"] == "ended"
    assertNotContains(member_client.get("/deck/games/1"), "Use the launcher")
    assertNotContains(member_client.get("/games/1/ember"), "Leased this game")
    shown = figures.figures_for("days")
    assert (shown.revenue_cents, shown.active_leases[-1].value, shown.top_games) == (0, 0, [])

    reconciling.sync_due_orders()
    game.refresh_from_db()
    assert (game.lease_count, LeaseSeat.objects.count(), api.get("/games?mine=deck")["total"]) == (
        0,
    ) * 3
    assertContains(member_client.get("/deck"), "as it was a test")
    clock.shift(timedelta(days=25))
    mailoutbox.clear()
    mail.announce_renewals()
    mail.remind_of_endings()
    assert mailoutbox == []


def test_a_test_lease_is_not_in_the_way_of_a_real_one(pay, stripe, settings, member, game, api):
    pay(checkout.place_order(member, game, 12, 1, auto_renew=True))
    checkout.place_order(member, game, 3, 1)
    go_live(stripe, settings, member)
    paid_order(stripe, member, game, auto_renew=True)
    assert api.get("/deck/access/1")["endsAt"][:10] == "2026-12-18"


def test_credit_that_test_orders_spent_or_hold_comes_back_once(pay, stripe, settings, member, game):
    for name, finish in [("paid", pay), ("left open", str)]:
        credit.grant(member, 1000, "A prize", key=name)
        finish(checkout.place_order(member, game, 1, 1, use_credit=True))
    go_live(stripe, settings)
    reconciling.sync_due_orders()
    for order in Order.objects.all():
        settlement.sync(order.pk)
    assert credit.balance_of(member.pk) == 2000
    erase(member)


def test_a_real_lease_that_was_stored_behind_a_test_one_moves_up(
    pay, stripe, settings, member, game, api
):
    for months in (12, 1):
        pay(order := checkout.place_order(member, game, months, 1))
    Order.objects.filter(pk=order.pk).update(is_live=True)
    go_live(stripe, settings)
    reconciling.sync_due_orders()
    assert api.get("/deck/access/1")["endsAt"][:10] == "2026-12-18"
    assert Lease.objects.active().get().line.order == order
