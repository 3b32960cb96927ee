from datetime import timedelta

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from catalog import curating
from crosshoc_site.foundation.web.schemas import iso_time
from crosshoc_site.privacy.erasing import erase
from deck import checkout
from deck.models import Hold, Loan
from deck.stock import holds, loans, units
from tests.billing import paid_order
from tests.deck.stock.steps import key_of, offers_of, order, pass_days
from tests.factories import Api, buy, make_game, make_user, stock
from tests.neocrush.clubs.conftest import client_of

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.fixture
def game(member):
    stock(made := make_game("Moss"), "ONLY")
    made.lease = buy(member, made, 1)
    return made


def join(user, game, status=201, **body):
    return Api(user).post(f"/games/{game.pk}/hold", body, status)


def take_back(clock):
    pass_days(clock, 32)
    loan = Loan.objects.get()
    units.reclaim(loan.unit, loan.unit.standing)


@pytest.mark.both_databases
def test_each_is_told_their_place_and_when_a_unit_should_be_back(game, friend, stranger):
    stock(game, "SECOND")
    later = buy(make_user("later"), game, 3)
    places = [join(each, game) for each in (friend, stranger, make_user("third"), friend)]
    assert [place["position"] for place in places] == [1, 2, 3, 1]
    ends = [iso_time(game.lease.ends_at), iso_time(later.ends_at), None]
    assert [place["expectedAt"] for place in places[:3]] == ends
    for address in ("/deck", game.get_absolute_url()):
        assertContains(client_of(stranger).get(address), "You are 2nd in line")
    Api(friend).send("DELETE", f"/games/{game.pk}/hold")
    assert join(stranger, game) == {"position": 1, "expectedAt": ends[0], "readyUntil": None}


def test_a_lease_that_renews_promises_no_date(stripe, member, friend):
    stock(game := make_game(), "ONLY")
    renewing = paid_order(stripe, member, game, auto_renew=True)
    assert join(friend, game)["expectedAt"] is None
    checkout.stop_renewing(renewing)
    assert join(friend, game)["expectedAt"] == iso_time(member.leases.get().ends_at)


def test_there_is_no_queue_for_what_can_be_had(game, member, friend):
    assert join(member, game, 409)["code"] == "already_leased"
    assert join(friend, make_game(), 409)["code"] == "in_stock"
    stock(game, "CARD", platform="Wii")
    assert "platform" in join(friend, game, 422)["fields"]
    assert join(friend, game, 409, platform="Wii")["code"] == "in_stock"
    assert join(friend, game, platform="PC")["position"] == 1


def test_the_first_in_line_alone_can_lease_a_unit_that_is_back(
    game, friend, stranger, clock, mailoutbox
):
    join(friend, game), join(stranger, game)
    take_back(clock)
    assert (mailoutbox[-1].to, mailoutbox[-1].subject) == (
        [friend.email],
        "It is your turn for Moss on PC",
    )
    page = client_of(friend).get(friend.notifications.get().url, follow=True)
    assertContains(page, "Kept for you")
    assertNotContains(client_of(stranger).get(game.get_absolute_url()), "Add to My Deck")
    assert (offers_of(game), order(stranger, game, 409)["code"]) == ({"PC": 0}, "out_of_stock")
    buy(friend, game)
    assert (key_of(friend, game), join(stranger, game)["position"]) == ("ONLY", 1)


def test_after_48_hours_the_turn_passes_on(game, friend, stranger, clock, mailoutbox):
    join(friend, game), join(stranger, game)
    take_back(clock)
    checkout.give_up(checkout.place_order(friend, game, 1, 1))
    for hours, holder in [(47, friend), (1, stranger)]:
        clock.shift(timedelta(hours=hours))
        holds.end_those_that_are_over()
        assert Loan.objects.get().owner == holder
    assert [(mail.to, mail.subject) for mail in mailoutbox[-2:]] == [
        ([friend.email], "Moss on PC is no longer kept for you"),
        ([stranger.email], "It is your turn for Moss on PC"),
    ]
    clock.shift(timedelta(hours=48))
    holds.end_those_that_are_over()
    assert offers_of(game) == {"PC": 1}


def test_a_checkout_that_is_open_at_the_last_minute_keeps_the_unit(game, friend, stranger, clock):
    join(friend, game), join(stranger, game)
    take_back(clock)
    clock.shift(timedelta(hours=47, minutes=50))
    order(friend, game)
    clock.shift(timedelta(minutes=20))
    holds.end_those_that_are_over()
    assert Loan.objects.get().owner == friend


def test_a_lease_that_has_ended_is_no_way_past_the_queue(game, member, friend, clock):
    join(friend, game)
    pass_days(clock, 32)
    assert (order(member, game, 409)["code"], join(member, game)["position"]) == ("out_of_stock", 2)


@pytest.mark.parametrize("leaving", [holds.leave, lambda user, game: erase(user)])
def test_a_turn_that_is_given_up_passes_on(game, friend, stranger, clock, leaving):
    join(friend, game), join(stranger, game)
    take_back(clock)
    leaving(friend, game)
    loans.settle_what_has_lapsed()
    assert Loan.objects.get().owner == stranger


def test_the_queue_closes_with_its_game(game, friend, mailoutbox):
    join(friend, game)
    curating.edit_games([game.pk], {"status": "archived"})
    holds.end_those_that_are_over()
    assert (Hold.objects.count(), mailoutbox[-1].subject) == (
        0,
        "The queue for Moss on PC is closed",
    )


def test_an_offer_that_becomes_unlimited_tells_its_queue(friend, mailoutbox):
    offer = stock(game := make_game("Moss"))
    join(friend, game)
    offer.kind = "unlimited"
    units.save_offer(offer)
    assert (Hold.objects.count(), mailoutbox[-1].subject) == (0, "Moss on PC is available")


def test_one_queue_is_left_by_its_platform(game, friend):
    stock(game, platform="Wii")
    join(friend, game, platform="PC"), join(friend, game, platform="Wii")
    body = {"platform": "pc"}
    Api(friend).client.delete(f"/api/games/{game.pk}/hold", body, "application/json")
    assert Hold.objects.get().offer.platform == "Wii"


def test_a_unit_that_is_overdue_promises_no_date(game, friend, clock):
    pass_days(clock, 32)
    assert join(friend, game)["expectedAt"]
    pass_days(clock, 3)
    assert join(friend, game)["expectedAt"] is None
