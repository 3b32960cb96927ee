import re
from datetime import date

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from catalog import services
from catalog.models import Game
from tests.factories import make_game

WISHLIST = "/?mine=wishlist"


@pytest.fixture
def wish_for(member, clock):
    def wish_for(*games):
        for game in games:
            clock.shift(1)
            services.set_wish(member, game.pk, wished=True)

    return wish_for


def ways_back(page):
    forms = re.findall(
        r'(?s)<form class="remove-card wished".*?name="next" value="([^"]*)"', page.text
    )
    return [address.replace("&amp;", "&") for address in forms]


@pytest.mark.both_databases
def test_date_added_is_the_date_of_the_wish(wish_for, member_client, api):
    one, two, three = (make_game(title) for title in ("One", "Two", "Three"))
    wish_for(three, one, two)
    page = member_client.get(f"{WISHLIST}&sort=date-added").text
    assert re.findall(r"wishlist: (\w+)", page) == ["Two", "One", "Three"]
    rest = api.get(f"/games?mine=wishlist&sort=date-added&limit=2&page=2&after={one.pk}")
    assert [game["title"] for game in rest["games"]] == ["Three"]


def test_an_archived_game_is_shown_apart_and_can_be_taken_off(wish_for, member_client):
    wish_for(game := make_game("Gone"))
    Game.objects.update(status="archived")
    services.refresh_game(game.pk)
    assertContains(member_client.get(WISHLIST), "Take off your wishlist: Gone")
    member_client.post(f"/wishlist/{game.pk}", {"wished": 0})
    assertNotContains(member_client.get(WISHLIST), "no longer in the store")


def test_taking_a_game_off_leads_back_to_its_place(wish_for, member_client, monkeypatch):
    monkeypatch.setattr("catalog.views.lists.PAGE_SIZE", 3)
    wish_for(*(make_game(f"Game {number}") for number in range(7)))
    page = member_client.get(f"{WISHLIST}&page=2")
    assert ways_back(page) == [f"{WISHLIST}&page=2#wish-{place}" for place in (1, 2, 2)]
    assertContains(page, 'id="wish-2"')
    assert ways_back(member_client.get(f"{WISHLIST}&page=3")) == [f"{WISHLIST}&page=2#wish-1"]


def test_cards_of_one_title_differ_by_their_year(db, client):
    for year in (1993, 2016):
        make_game("Doom", released_on=date(year, 5, 1))
    page = client.get("/?sort=release-date").text
    assert re.findall(r'class="card-date">([^<]*)', page) == ["2016", "1993"]
