from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from pytest_django.asserts import assertContains, assertNotContains

from catalog import curating
from catalog.models import Game, Platform
from deck import access, checkout, reconciling, refunds, settlement
from deck.gateways import trial
from deck.models import DefaultAccess, Loan, Unit
from deck.stock import holds
from tests.billing import deliver, go_live, paid_order, session_of
from tests.deck.stock.steps import decide, key_of, offers_of, order, pass_days
from tests.factories import Api, buy, make_game, stock
from tests.neocrush.clubs.conftest import client_of

pytestmark = pytest.mark.usefixtures("db", "clock")


def test_a_game_without_stock_is_unlimited_on_each_platform(member):
    game = make_game(platforms=["PC", "Switch"])
    assert (offers_of(game), offers_of(make_game())) == ({"PC": None, "Switch": None}, {None: None})
    order(member, game, copies=9)
    order(member, game, platform="switch")
    assert member.orders.get(status="open").lines.get().terms == "Switch · 1 month · 1 copy"
    assert "PC or Switch" in order(member, game, 422, platform="Wii")["fields"]["platform"][0]


def test_a_game_with_stock_is_leased_only_where_it_has_an_offer(game, member):
    assert offers_of(game) == {"PC": 2}
    order(member, game, 422, platform="Switch")
    stock(game, platform="Switch", kind="unlimited")
    assert offers_of(game) == {"PC": 2, "Switch": None}
    assert order(member, game, 422)["fields"] == {"platform": ["Choose PC or Switch for Moss."]}
    order(member, game, platform="Switch", copies=9)
    assert not Loan.objects.exists()


def test_a_platform_is_found_by_a_name_that_was_merged(game, member):
    make_game(platforms=["Desktop"])
    curating.merge_labels(Platform.objects.get(name="Desktop"), [Platform.objects.get(name="PC")])
    order(member, game, platform="desktop")
    assert offers_of(game) == {"PC": 1}


def test_a_game_stays_available_on_a_platform_that_was_merged(game):
    make_game(platforms=["Desktop"])
    curating.merge_labels(Platform.objects.get(name="Desktop"), [Platform.objects.get(name="PC")])
    found = Api().get("/games?available=1&platform=desktop")["games"]
    assert "Moss" in [each["title"] for each in found]


def test_an_order_reserves_its_units_until_it_expires(game, member, friend, clock):
    order(member, game, copies=2)
    assert (order(friend, game, 409)["code"], key_of(member, game)) == ("out_of_stock", None)
    clock.shift(timedelta(minutes=61))
    reconciling.sync_due_orders()
    assert offers_of(game) == {"PC": 2}
    assert "Only 2 copies" in order(friend, game, 409, copies=3)["message"]


def test_a_payment_that_fails_later_frees_its_unit(stripe, game, member):
    session = session_of(stripe, checkout.place_order(member, game, 1, 1))
    stripe.pay(session, delayed=True)
    deliver(stripe)
    assert offers_of(game) == {"PC": 1}
    stripe.end_delay(session, succeeds=False)
    deliver(stripe)
    assert offers_of(game) == {"PC": 2}


def test_changing_an_unpaid_order_keeps_its_unit_from_the_queue(game, member, friend, mailoutbox):
    order(member, game, copies=2)
    holds.join(friend, game)
    order(member, game, copies=2, leasePeriod=3)
    assert (member.loans.count(), mailoutbox) == (2, [])
    order(member, game)
    assert (member.loans.count(), friend.loans.count()) == (1, 1)


def test_an_order_that_is_out_of_stock_closes_no_other(game, member):
    order(member, game)
    order(member, game, 409, copies=3)
    assert member.orders.get().status == "open"


def test_an_extension_keeps_its_unit_even_when_none_is_free(game, member, friend, clock):
    buy(member, game, 1), buy(friend, game, 1)
    key = key_of(member, game)
    buy(member, game, 1)
    order(member, game, 409, copies=2)
    pass_days(clock, 45)
    assert (key_of(member, game), key_of(friend, game)) == (key, None)
    assert dict(Loan.objects.values_list("owner", "state")) == {member.pk: "lent", friend.pk: "due"}


def test_a_renewal_keeps_its_unit_through_the_grace(stripe, game, member, clock):
    paid_order(stripe, member, game, auto_renew=True)
    key = key_of(member, game)
    pass_days(clock, 32)
    assert member.loans.get().state == "lent"
    stripe.catch_up(cards_work=True)
    deliver(stripe)
    pass_days(clock, 20)
    assert (key_of(member, game), offers_of(game)) == (key, {"PC": 1})


@pytest.mark.both_databases
def test_each_seat_is_shown_its_own_unit_and_no_other(game, member, friend, stranger):
    buy(member, game, copies=2)
    access.take_seat(friend, access.invite(member, game, 2).token)
    assert [key_of(each, game) for each in (member, friend, stranger)] == [
        "KEY-ONE",
        "KEY-TWO",
        None,
    ]
    page = client_of(member).get(f"/deck/games/{game.pk}")
    assertContains(page, "KEY-ONE")
    assertNotContains(page, "KEY-TWO")
    assert "no-store" in page["Cache-Control"]


@pytest.mark.parametrize("was_seen", [True, False])
def test_a_seat_that_changes_hands_waits_for_a_reset_if_its_key_was_seen(
    game, member, friend, stranger, staff_client, mailoutbox, was_seen
):
    stock(game, "SPARE")
    buy(member, game, copies=2)
    seat = access.take_seat(friend, access.invite(member, game, 2).token)
    assert not was_seen or key_of(friend, game) == "KEY-TWO"
    access.free_seat(member, seat.pk)
    access.take_seat(stranger, access.invite(member, game, 2).token)
    assert (key_of(friend, game), key_of(stranger, game)) == (None, None if was_seen else "KEY-TWO")
    if was_seen:
        assertContains(client_of(stranger).get(f"/deck/games/{game.pk}"), "getting your key")
        decide(staff_client, Loan.objects.get(state="due").unit, "reset", "KEY-NEW")
        assert (key_of(stranger, game), mailoutbox[-1].to) == ("SPARE", [stranger.email])
    assert offers_of(game) == {"PC": 1}


def test_a_key_is_hidden_while_its_payment_is_disputed(stripe, game, member):
    payment = paid_order(stripe, member, game).payments.get()
    dispute = stripe.dispute(payment.payment_intent)
    deliver(stripe)
    assert (key_of(member, game), offers_of(game)) == (None, {"PC": 1})
    stripe.move_dispute(dispute, "won")
    deliver(stripe)
    assert key_of(member, game) == "KEY-ONE"


def test_no_key_is_in_a_table_mail_log_or_list(game, member, staff_client, mailoutbox, caplog):
    caplog.set_level("DEBUG")
    lease = buy(member, game)
    decide(staff_client, member.loans.get().unit, "reset", "KEY-NEW")
    assert key_of(member, game) == "KEY-NEW"
    lists = ["offer", "unit", "loan", "lease", "order", f"unit/{Unit.objects.first().pk}/history"]
    texts = [staff_client.get(f"/admin/deck/{each}/").text for each in lists]
    own = ["/deck", "/deck/orders", "/notifications", "/api/deck", lease.payment.get_absolute_url()]
    texts += [client_of(member).get(each).text for each in own]
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            texts.append(repr(cursor.execute(f'SELECT * FROM "{table}"').fetchall()))
    texts += [caplog.text, *(str(mail.message()) for mail in mailoutbox)]
    assert [text for text in texts if "KEY-" in text] == []
    assert mailoutbox[-1].subject == "You have a new key for Moss on PC"


def test_a_lease_that_comes_back_to_an_empty_shelf_is_served_before_the_queue(
    stripe, member, friend, stranger, staff, staff_client
):
    stock(game := make_game(), "ONLY")
    payment = paid_order(stripe, member, game).payments.get()
    refunds.refund(payment, payment.amount_cents, key=uuid4(), by=staff)
    decide(staff_client, Unit.objects.get(), "reclaim")
    paid_order(stripe, friend, game)
    holds.join(stranger, game)
    stripe.end_refund(*stripe.all("refund"), "failed")
    deliver(stripe)
    assert (key_of(member, game), key_of(friend, game)) == (None, "ONLY")
    assertContains(staff_client.get("/admin/"), "<b>1</b>Paid seats with no unit")
    stock(game, "ANOTHER")
    assert (key_of(member, game), stranger.loans.count()) == ("ANOTHER", 0)


def test_a_checkout_from_before_the_first_stock_gets_a_unit(member):
    placed = checkout.place_order(member, game := make_game(), 1, 1)
    stock(game, "FIRST")
    trial.pay(placed)
    settlement.sync(placed.pk)
    assert key_of(member, game) == "FIRST"


def test_ordering_again_and_again_keeps_no_unit_from_the_queue(game, member, friend, clock):
    order(member, game, copies=2)
    holds.join(friend, game)
    for status in (201, 409):
        clock.shift(timedelta(minutes=55))
        order(member, game, status, copies=2)
    assert friend.loans.count() == 1


@pytest.mark.both_databases
def test_available_on_a_platform_means_free_on_that_platform(game, client):
    make_game("Anytime", platforms=["PC", "Wii"])
    stock(game, platform="Wii")
    for platform, total in {"pc": 2, "wii": 1, "switch": 0}.items():
        found = Api().get(f"/games?available=1&platform={platform}")
        assert (len(found["games"]), found["total"]) == (total, total)
    assertContains(client.get("/filters?available=1"), "<span>Wii</span><small>1<")


@pytest.mark.both_databases
def test_cards_and_the_filter_follow_each_order(game, member, member_client):
    def listed():
        found = Api().get("/games?available=1&sort=name")
        return [each["title"] for each in found["games"]], found["total"]

    make_game("Anytime"), make_game("Soon", is_unreleased=True)
    assertContains(member_client.get("/"), "2 available")
    assert listed() == (["Anytime", "Moss"], 2)
    placed = checkout.place_order(member, game, 1, 2)
    assertContains(member_client.get("/"), "All out")
    assert listed() == (["Anytime"], 1)
    checkout.give_up(placed)
    assert listed() == (["Anytime", "Moss"], 2)


def test_with_real_money_stock_is_enough_to_hand_over(stripe, settings, game, member):
    make_game("Nothing to give")
    go_live(stripe, settings, member)
    DefaultAccess.objects.all().delete()
    assert [each["title"] for each in Api().get("/games?available=now")["games"]] == ["Moss"]
    paid_order(stripe, member, Game.objects.get(pk=game.pk))
    assert key_of(member, game) == "KEY-ONE"


def test_a_cart_keeps_its_platform_and_leaves_out_what_has_run_out(game, member_client, friend):
    stock(game, "CARD", platform="Switch", kind="copy")
    choice = {"months": 1, "copies": 1, "platform": "Switch", "to_cart": ""}
    member_client.post(f"/deck/lease/{game.pk}", choice)
    shown = member_client.get("/cart").context["contents"].fingerprint
    trial.pay(taken := checkout.place_order(friend, game, 1, 1, platform="Switch"))
    settlement.sync(taken.pk)
    assertContains(member_client.get("/cart"), "Every copy of Moss on Switch is out.")
    assertContains(member_client.get("/cart"), 'name="copies"')
    stock(game, "CARD 2", platform="Switch")
    member_client.post("/cart/pay", {"shown": shown})
    assert offers_of(game) == {"PC": 2, "Switch": 0}
