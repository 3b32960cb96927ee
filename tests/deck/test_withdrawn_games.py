"""Nobody goes on paying for a game that has left the shop, or twice for two that became one."""

from datetime import UTC, date, datetime, timedelta

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from catalog.merging import merge_games
from catalog.models import Game
from catalog.services import refresh_game
from deck import checkout, credit, reconciling
from deck.models import DefaultAccess, Lease, Payment
from tests.billing import cart_order, deliver, go_live, paid_order, pay_for, session_of
from tests.factories import buy, make_game

pytestmark = pytest.mark.usefixtures("clock")

RENEWAL = datetime(2026, 12, 18, 12, tzinfo=UTC)


@pytest.fixture
def game(db, clock):
    return make_game("Ember", ["RPG"], id=1, released_on=date(2025, 1, 1))


@pytest.fixture
def other(db, clock):
    return make_game("Moss", ["Puzzle"], id=3, released_on=date(2025, 1, 1))


def change(**fields):
    """Behind the back of every service, so that no way of doing it can be missed."""
    return lambda: Game.objects.filter(pk=1).update(**fields)


archive = change(status="archived")
WAYS = {
    "archived": archive,
    "marked unreleased": change(is_unreleased=True),
    "put off": change(released_on=date(2030, 1, 1)),
    "left without directions": lambda: DefaultAccess.objects.all().delete(),
}


@pytest.mark.parametrize("page", ["change", "delete"])
def test_lists_its_page_the_api_and_the_cart_agree_on_a_game_without_directions(
    stripe, settings, member, game, client, member_client, api, staff_client, page
):
    def offers():
        page = member_client.get(game.get_absolute_url()).text
        member.cart_lines.all().delete()
        member_client.post("/cart/1", {"months": 1, "copies": 1})
        return [
            *("Add to Deck" in each.get("/?genre=rpg").text for each in (client, member_client)),
            "Lease for $" in client.get("/").text,
            "Add to My Deck" in page,
            '"Offer"' in page,
            api.get("/games")["games"][0]["isOnOffer"],
            api.get("/games/1")["isOnOffer"],
            member.cart_lines.exists(),
        ]

    go_live(stripe, settings, member)
    assert offers() == [True] * 8
    staff_client.post(f"/admin/deck/defaultaccess/1/{page}/", {"post": "yes"})
    assert offers() == [False] * 8
    change(access_url="steam://run/10")()
    refresh_game(1)
    assert offers() == [True] * 8


@pytest.mark.parametrize("way", WAYS)
def test_it_stops_renewing_and_the_member_is_told_once(
    stripe, settings, member, game, api, member_client, clock, mailoutbox, way
):
    go_live(stripe, settings, member)
    order = paid_order(stripe, member, game, auto_renew=True)
    WAYS[way]()
    for _ in range(2):
        reconciling.sync_due_orders()
        deliver(stripe)
    assert [each.subject for each in mailoutbox[1:]] == ["Your lease of Ember will not renew"]
    assert "Ember is no longer on offer" in member.notifications.get().text
    assert api.get("/deck/access/1")["active"]
    page = member_client.post(f"/deck/orders/{order.pk}/resume", follow=True)
    assertContains(page, "Ember is no longer on offer")
    assertNotContains(page, "Renew after all")
    clock.move_to(RENEWAL)
    stripe.catch_up()
    assert len(stripe.all("invoice")) == 1


def test_a_game_that_comes_back_can_be_set_to_renew_again(stripe, member, game):
    order = paid_order(stripe, member, game, auto_renew=True)
    archive()
    reconciling.sync_due_orders()
    change(status="published")()
    assert checkout.resume_renewing(order).renewal == "on"


def test_its_open_checkout_is_closed_and_frees_the_credit(stripe, member, game, other, mailoutbox):
    credit.grant(member, 1000, "A gift", key="gift")
    order = cart_order(member, [game, other])
    archive()
    reconciling.sync_due_orders()
    assert (session_of(stripe, order)["status"], credit.balance_of(member.pk)) == ("expired", 1000)
    assert "Ember is no longer on offer" in mailoutbox[0].body


def test_the_test_checkout_takes_no_payment_for_it(member, game, member_client):
    order = checkout.place_order(member, game, 1, 1)
    archive()
    assertContains(member_client.post(order.checkout_url, follow=True), "no longer on offer")
    assert not Payment.objects.exists()


def test_a_payment_that_slips_through_is_refunded_for_that_game(stripe, member, game, other, api):
    order = cart_order(member, [game, other])
    archive()
    pay_for(stripe, order)
    assert [refund["amount"] for refund in stripe.all("refund")] == [2400]
    assert [api.get(f"/deck/access/{pk}")["active"] for pk in (1, 3)] == [False, True]


def test_a_renewal_that_slips_through_is_refunded(stripe, member, game, clock):
    paid_order(stripe, member, game, auto_renew=True)
    archive()
    clock.move_to(RENEWAL)
    stripe.catch_up()
    deliver(stripe)
    assert [payment.kept_cents for payment in Payment.objects.all()] == [2400, 0]
    assert stripe.all("subscription")[0]["status"] == "canceled"


@pytest.mark.parametrize(("copies", "charged"), [(1, 1200), (2, 4800)], ids=["cheaper", "larger"])
def test_after_a_merge_one_renewal_goes_on(
    stripe, member, game, other, member_client, clock, mailoutbox, copies, charged
):
    paid_order(stripe, member, game, copies=copies, auto_renew=True)
    paid_order(stripe, member, other, auto_renew=True)
    merge_games(game.pk, other.pk)
    reconciling.sync_due_orders()
    [told] = mailoutbox[2:]
    assert "another renewing lease" in told.body
    stopped = member.orders.get(renewal="stopping")
    page = member_client.post(f"/deck/orders/{stopped.pk}/resume", follow=True)
    assertContains(page, "another renewing lease")
    clock.move_to(RENEWAL)
    stripe.catch_up()
    assert [invoice["amount_paid"] for invoice in stripe.all("invoice")[2:]] == [charged]


def test_days_that_were_paid_for_on_both_games_follow_one_another(member, game, other, api, clock):
    buy(member, game, months=1)
    shared = buy(member, other, months=1, copies=2)
    clock.shift(timedelta(days=10))
    merge_games(game.pk, other.pk)
    # Each had 20 days left. The one with more seats goes first, so that no friend is shut out.
    assert api.get("/deck/access/1")["endsAt"][:10] == "2027-01-07"
    assert Lease.objects.active().get() == shared
