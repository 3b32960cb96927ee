import re
from datetime import timedelta

import pytest
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains

from catalog.merging import merge_games
from crosshoc_site.privacy.erasing import erase
from deck import access
from deck.models import DefaultAccess, LeaseSeat
from tests.factories import Api, buy, make_game

pytestmark = pytest.mark.usefixtures("clock")

SECRET = "steam://run/4242"


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def game(db):
    return make_game("Ember", id=1, access_url=SECRET, access_instructions="<b>Key 77</b>")


def make_link(client, number=2):
    page = client.post(f"/deck/games/1/seats/{number}", follow=True).text
    return re.search(
        rf'value="http://[^/]+(/seat/[\w-]+)" aria-label="The link for seat {number}', page
    )[1]


def can_play(user):
    answer, page = Api(user).get("/deck/access/1"), client_of(user).get("/deck/games/1").text
    assert answer["active"] == ("url" in answer) == (SECRET in page) == ("&lt;b&gt;Key 77" in page)
    return answer["active"]


def test_a_link_gives_one_seat_once_and_the_owner_takes_it_back(
    game, member, member_client, friend, stranger, client
):
    buy(member, game, copies=2)
    link = make_link(member_client)
    assertContains(client.get(link), "Sign in to take the seat")
    assertContains(member_client.post(link, follow=True), "This is your own link")
    assert (can_play(member), can_play(friend)) == (True, False)

    client_of(friend).post(link)

    assertContains(client_of(stranger).post(link), "has been used", status_code=404)
    assert (can_play(friend), can_play(stranger)) == (True, False)
    assertContains(client_of(friend).get("/deck"), "A seat from member")
    assert Api(friend).get("/games?mine=deck")["total"] == 1
    member_client.post(f"/deck/seats/{LeaseSeat.objects.get().pk}/free")
    assert not can_play(friend)
    assert str(friend.notifications.get()) == f"member has taken back your seat in {game.title}."
    assert make_link(member_client) != link


def test_there_are_no_more_seats_than_copies_and_one_a_friend(game, member, member_client, friend):
    buy(member, game, copies=3)
    assert [member_client.post(f"/deck/games/1/seats/{n}").status_code for n in (1, 4)] == [
        404,
        404,
    ]
    first, second = make_link(member_client, 2), make_link(member_client, 3)
    client_of(friend).post(first)
    assertContains(client_of(friend).post(second, follow=True), "You have a seat from member")


def test_a_seat_lasts_through_extensions_that_have_enough_copies(game, member, friend, clock):
    for copies in (2, 2, 1):
        buy(member, game, months=1, copies=copies)
    access.take_seat(friend, access.invite(member, game, 2).token)
    assert Api(friend).get("/deck/access/1")["endsAt"][:10] == "2027-01-18"
    for days, expected in [(40, (True, True)), (30, (True, False)), (30, (False, False))]:
        clock.shift(timedelta(days=days))
        assert (can_play(member), can_play(friend)) == expected


def test_access_shows_nowhere_else_and_the_default_fills_in(game, member, api, client):
    for address in ("/games/1/ember", "/api/games/1", "/api/games"):
        for secret in (SECRET, "Key 77"):
            assertNotContains(client.get(address), secret)
    buy(member, make_game(id=2))
    DefaultAccess.objects.create(pk=1, access_instructions="Use the launcher.")
    assert api.get("/deck/access/2")["instructions"] == "Use the launcher."


def test_nobody_sees_or_changes_anothers_order_lease_or_seat(game, member, stranger):
    lease = buy(member, game, copies=2)
    seat, order = access.invite(member, game, 2), f"/deck/orders/{lease.line.order_id}"
    member.orders.update(auto_renew=True)
    pages = [
        order,
        f"{order}/return",
        f"{order}/cancelled",
        f"{order}/receipts/{lease.payment_id}",
        "/deck/games/1",
        f"/api{order}",
    ]
    forms = [
        f"{order}/stop-renewing",
        f"/api{order}/stop-renewing",
        pages[3],
        "/deck/games/1/seats/2",
        f"/deck/seats/{seat.pk}/free",
    ]
    theirs = client_of(stranger)
    assert {theirs.get(page).status_code for page in pages} == {404}
    assert {theirs.post(form, {"reason": "Mine"}).status_code for form in forms} == {404}
    assert {Client().get(page).status_code for page in pages} == {302, 401}
    assertNotContains(theirs.get("/deck/orders"), "Ember")
    assert LeaseSeat.objects.get() == seat
    own = client_of(member)
    assert 404 not in {own.get(page).status_code for page in pages}
    assert 404 not in {own.post(form, {"reason": "Mine"}).status_code for form in forms}


def test_seats_survive_a_merge_of_games(game, member, friend, stranger):
    other = make_game("Other", id=2)
    for each, holder in [(game, friend), (other, stranger)]:
        buy(member, each, copies=3)
        access.take_seat(holder, access.invite(member, each, 2).token)
    merge_games(1, 2)
    assert (can_play(friend), can_play(stranger)) == (True, True)


def test_a_friend_hears_of_the_working_seats_that_go_with_a_deleted_account(
    game, member, friend, clock
):
    for each, months in [(game, 12), (make_game("Moss", id=2), 1)]:
        buy(member, each, months, copies=2)
        access.take_seat(friend, access.invite(member, each, 2).token)
    clock.shift(timedelta(days=40))
    erase(member)
    assert friend.notifications.get().text.startswith("You no longer have a seat in Ember,")
    page = client_of(friend).get("/deck/games/1")
    assertContains(page, "The lease that your seat was part of has ended.", status_code=404)


def test_a_seat_of_a_later_lease_says_when_it_starts(game, member, friend):
    buy(member, game, months=12)
    buy(member, game, copies=2)
    link, theirs = access.invite(member, game, 2).get_absolute_url(), client_of(friend)
    assertContains(theirs.get(link), "It works from 18 Nov 2027")
    theirs.post(link)
    assertContains(theirs.get("/deck"), "From 18 Nov 2027")
    assert not can_play(friend)


def test_my_deck_comes_in_pages_with_the_soonest_to_end_first(member, member_client, monkeypatch):
    monkeypatch.setattr("deck.views.my_deck.A_PAGE", 2)
    for title, months in [("Long", 12), ("Short", 1), ("Middling", 6)]:
        buy(member, make_game(title), months)
    pages = [member_client.get("/deck", {"page": number}).text for number in (1, 2)]
    titles = [re.findall(r"<h3><a [^>]+>(\w+)", page) for page in pages]
    assert titles == [["Short", "Middling"], ["Long"]]
    assert 'href="?page=2"' in pages[0]
