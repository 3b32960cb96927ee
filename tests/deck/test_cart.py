import re
from datetime import date

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from catalog.models import Game, Genre
from deck import checkout, credit, settlement
from deck.gateways import trial
from deck.models import CreditEntry, Lease, Order
from tests import PASSWORD
from tests.billing import deliver
from tests.factories import buy, make_game

pytestmark = pytest.mark.usefixtures("clock", "games")


@pytest.fixture
def games(db, clock):
    recent = {"released_on": date(2026, 1, 1)}
    return make_game("Ember", ["RPG"], id=1, **recent), make_game(
        "Moss", ["Puzzle"], id=3, **recent
    )


def add(client, game_id, months=1, copies=1, **fields):
    form = {"months": months, "copies": copies, "to_cart": ""} | fields
    return client.post(f"/deck/lease/{game_id}", form, follow=True)


def pay_form(client, **fields):
    return {
        "shown": re.search(r'name="shown" value="(\w{64})"', client.get("/cart").text)[1]
    } | fields


def test_a_visitors_cart_joins_their_own_and_one_checkout_pays_for_it(
    stripe, client, member_client, api
):
    add(member_client, 3, months=12)
    add(client, 1, months=6, copies=2)
    assertContains(client.get("/"), "Cart: 1 game")
    sign_in = client.post("/cart/pay", pay_form(client)).url
    assertContains(
        client.post(sign_in, {"login": "member", "password": PASSWORD}, follow=True),
        'cart-total">$382',
    )

    form = pay_form(client)
    assert client.post("/cart/pay", form).url == client.post("/cart/pay", form).url
    [session] = stripe.all("checkout.session", amount_total=38_200)
    stripe.pay(session)
    deliver(stripe)

    assert {(e["gameId"], e["leasePeriod"], e["copies"]) for e in api.get("/deck")["leases"]} == {
        (1, 6, 2),
        (3, 12, 1),
    }
    assertContains(client.get("/cart"), "Your cart is empty")


def test_a_changed_price_is_shown_before_anything_is_ordered(member_client):
    add(member_client, 1)
    stale = pay_form(member_client)
    Genre.objects.filter(name="RPG").update(price=86)
    assertContains(member_client.post("/cart/pay", stale, follow=True), "from $24 to $30 a month")
    alone = member_client.post(
        "/deck/lease/1", {"months": 1, "copies": 1, "shown": 24}, follow=True
    )
    assertContains(alone, "from $24 to $30 a month")
    assert not Order.objects.exists()
    member_client.post("/cart/pay", pay_form(member_client))
    assert Order.objects.get().total_cents == 3000


def test_lines_change_and_go_and_a_withdrawn_game_is_left_out(member_client, member, games):
    buy(member, games[0])
    assertContains(add(member_client, 1), "This extends your lease from 18 Feb 2027")
    add(member_client, 3)
    assertContains(
        member_client.post("/cart/3", {"months": 3, "copies": 2}, follow=True), 'cart-total">$92'
    )
    assertContains(
        member_client.post("/cart/3", {"months": 2, "copies": 2}, follow=True),
        "1, 3, 6 or 12 months",
    )
    assertContains(add(member_client, 3, renew=1), "A cart is prepaid")
    Game.objects.filter(pk=3).update(status="archived")
    assertContains(member_client.get("/cart"), 'cart-total">$24')
    assertNotContains(member_client.post("/cart/3", {"remove": ""}, follow=True), "Moss")


def test_checking_out_a_changed_cart_closes_the_earlier_checkout(stripe, member_client):
    for game_id in (1, 3):
        add(member_client, game_id)
        member_client.post("/cart/pay", pay_form(member_client))
    assert [session["status"] for session in stripe.all("checkout.session")] == ["expired", "open"]


def test_a_cart_that_was_paid_in_another_tab_is_not_charged_again(stripe, member_client):
    add(member_client, 1)
    member_client.post("/cart/pay", pay_form(member_client))
    stripe.pay(stripe.all("checkout.session")[0])
    add(member_client, 3)
    page = member_client.post("/cart/pay", pay_form(member_client), follow=True)
    assertContains(page, "has just been paid")
    assertContains(page, 'cart-total">$12')


def test_credit_that_covers_it_all_needs_no_stripe_and_a_second_click_spends_none(
    stripe, member, member_client
):
    credit.grant(member, 10_000, "A prize", key="prize")
    credit.grant(member, 10_000, "A prize", key="prize")
    for _ in range(2):
        page = member_client.post(
            "/deck/lease/1", {"months": 1, "copies": 1, "use_credit": "on"}, follow=True
        )
        assertContains(page, "Ember is in your Deck")
    assert list(CreditEntry.objects.values_list("cents", "balance_cents").order_by("number")) == [
        (10_000, 10_000),
        (-2400, 7600),
    ]
    assert (Lease.objects.count(), stripe.all("checkout.session")) == (1, [])


def test_credit_leaves_a_remainder_that_a_card_can_pay_and_comes_back_on_expiry(
    member, games, clock
):
    credit.grant(member, 2390, "A gift", key="gift")
    order = checkout.place_order(member, games[0], 1, 1, use_credit=True)
    assert (order.due_cents, credit.balance_of(member.pk)) == (50, 40)
    trial.cancel(order)
    for _ in range(2):
        settlement.sync(order.pk)
    assert credit.balance_of(member.pk) == 2390


def test_with_no_payments_set_up_not_even_credit_buys_a_lease(member, member_client, api, settings):
    settings.TEST_PAYMENTS = False
    credit.grant(member, 10_000, "A gift", key="gift")
    api.post("/deck", {"gameId": 1, "leasePeriod": 1, "copies": 1, "useCredit": True}, 503)
    add(member_client, 1)
    assertContains(
        member_client.post("/cart/pay", pay_form(member_client, use_credit=1), follow=True),
        "not set up",
    )
    assert member_client.post("/stripe/webhook").status_code == 503
    assert not Order.objects.exists()


def test_a_new_checkout_replaces_one_for_the_same_game_and_takes_over_held_credit(
    stripe, member, member_client
):
    credit.grant(member, 1000, "A gift", key="gift")
    for game_id, months in [(1, 3), (1, 6), (3, 1)]:
        assertContains(
            member_client.get(f"/games/{game_id}", follow=True), "Use my $10 of store credit"
        )
        member_client.post(
            f"/deck/lease/{game_id}", {"months": months, "copies": 1, "use_credit": "on"}
        )
    sessions = [(each["status"], each["amount_total"]) for each in stripe.all("checkout.session")]
    assert sessions == [("expired", 5800), ("expired", 12_000), ("open", 200)]
