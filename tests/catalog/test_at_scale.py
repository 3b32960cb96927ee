"""The shortcuts that a large catalog takes give what the plain way gives."""

import re
from datetime import date, timedelta
from decimal import Decimal
from itertools import product
from random import Random
from urllib.parse import urlencode

import pytest
from django.db.models import F
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains

from catalog import services
from catalog.browse import facets, listing, overview, paging
from catalog.browse.query import CatalogQuery
from catalog.census import keeping, ranking
from catalog.models import Game, Genre
from catalog.recommending import candidates
from catalog.search import concordance, scope
from crosshoc_site.foundation.accounts.models import User
from tests.catalog.test_filters import counts
from tests.factories import Api, add_reviews, buy, make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

SORTS = ["relevance", "date-added", "name", "release-date", "popularity", "average-rating", "price"]
FILTERS = [
    "",
    "genre=rpg&genre=puzzle",
    "genre=rpg&genre=action&match=all",
    "exclude=rpg&platform=pc",
    "tag=dark&price_max=15",
    "developer=kiln",
    "rating_min=7&year_min=2025",
    "section=new",
    "section=top&genre=action",
    "range=30d",
    "range=next",
    "range=calendar&month=2026-10",
    "metric=2025",
    "genre=knitting",
]


@pytest.fixture
def games(db, clock):
    dice = Random(1)

    def some(*names):
        return dice.sample(names, dice.randint(1, 2))

    for number in range(60):
        make_game(
            f"Game {number % 20}",
            some("RPG", "Action", "Puzzle"),
            some("PC", "Wii"),
            some("Kiln", "Fern", "Moss"),
            some("Dark", "Cosy", "Short"),
            released_on=dice.choice([None, *[date(2026, 11, 28) - timedelta(number**2 // 5)] * 5]),
            imported_score=dice.choice([None, Decimal(6), Decimal(8), Decimal(9)]),
            is_adult=number % 13 == 0,
            status="draft" if number % 17 == 0 else "published",
        )


@pytest.fixture
def become_large(monkeypatch):
    def become_large():
        monkeypatch.setattr(overview, "LARGE_CATALOG", 10)
        monkeypatch.setattr(ranking, "FIRST_LOOK", 4)
        services.catalog_changed()

    return become_large


def take_census():
    assert keeping.census_for(overview.current_overview()) is None
    keeping.keep_current()
    assert keeping.census_for(overview.current_overview()).rankings


def test_a_census_finds_what_the_database_finds(
    games, member_client, become_large, monkeypatch, soak
):
    # Every third pair still has each filter and each order.
    lists = list(product(FILTERS, SORTS))[:: soak(1, 3)]
    for module in (listing, facets):
        monkeypatch.setattr(module, "TOP_SIZE", 7)

    def links(query):
        return re.findall(r'href="(/games/[^"]+|/\?[^"]+)"', member_client.get(f"/?{query}").text)

    def seen():
        return [
            *(Api().get(f"/games?{query}&sort={sort}") for query, sort in lists),
            *(counts(member_client, query) for query in [*FILTERS, "find_tag=o&tag=dark"]),
            *(
                links(query)
                for query in ["range=calendar&month=2026-11", "section=genres&tag=dark"]
            ),
        ]

    with monkeypatch.context() as patch:
        patch.setattr(listing, "census_for", lambda overview: None)
        plain = seen()
    assert all(plain)
    assert seen() == plain
    become_large()
    assert seen() == plain
    take_census()
    assert seen() == plain


def test_the_commonest_of_many_studios_are_those_of_the_chosen_games(client, monkeypatch):
    for number in range(40):
        large = [f"Large {n}" for n in range(number + 1)]
        make_game("Common", ["RPG"], developers=large)
    make_game("Rare", ["Puzzle"], developers=["Small", "Large 0"])
    queries = ["", "genre=rpg", "genre=puzzle", "find_developer=3"]
    from_census = [counts(client, query) for query in queries]
    assert "small" in str(from_census[2]).lower()
    assert "small" not in str(from_census[0]).lower()
    monkeypatch.setattr(listing, "census_for", lambda overview: None)
    services.catalog_changed()
    assert [counts(client, query) for query in queries] == from_census


def test_a_census_offers_the_same_games_to_compare(games, become_large, monkeypatch):
    monkeypatch.setattr(candidates, "BEST_RATED_COMPARED", 3)
    monkeypatch.setattr(candidates, "BY_THE_STUDIO_COMPARED", 4)

    def offered():
        now = overview.current_overview()
        return [
            candidates.candidates_for(game, genre_ids, now, [])
            for game in Game.objects.order_by("id")
            for genre_ids in (game.genre_ids, [])
        ]

    plain = offered()
    assert max(map(len, plain)) > candidates.BEST_RATED_COMPARED
    become_large()
    take_census()
    assert offered() == plain


SEARCHES = ["ga", "game", "game 1", "game 12", "gmae 7", "kiln game", "game 2026", "game wii"]
SEARCHES += ["gtav", "grand theft auto v", "grandtheftautofive", "ōkami", "大神", "moss", "zzz"]
SEARCHES += ["9" * 40, "the", "+++", "blops"]


def test_a_concordance_finds_what_the_database_finds(
    games, member, become_large, monkeypatch, django_assert_num_queries
):
    for title in ["Grand Theft Auto V", "Ōkami", "大神", "+++", "Black Ops", "Game", "Moss"]:
        make_game(title, ["RPG"])
    for number, game in enumerate(Game.objects.exclude(title__in=["Game", "Moss"]).order_by("id")):
        Game.objects.filter(pk=game.pk).update(fame=1000 + number * 37 % 23)
    User.objects.update(shows_adult_games=True)
    monkeypatch.setattr(scope, "RANKED", 5)
    monkeypatch.setattr(concordance, "GAMES_A_VOLUME", 7)

    def seen():
        return [
            Api(member).get(f"/games?{urlencode({'q': query})}&limit=100&{more}")
            for query in SEARCHES
            for more in ("", "adult=1", "genre=rpg&sort=name")
        ]

    plain = seen()
    assert len(plain[0]["games"]) < len(plain[1]["games"])
    become_large()
    take_census()
    assert seen() == plain
    found = listing.Listing(CatalogQuery(q="game"), overview.current_overview(), None)
    with django_assert_num_queries(1) as asked:
        assert found.search.ranked[0].game.title == "Game"
    assert "search_terms" not in asked[0]["sql"]


def check_a_cursor_against_jumps(sort):
    address = f"/games?sort={sort}&exclude=puzzle"
    whole, page = Api().get(f"{address}&limit=100")["games"], Api().get(f"{address}&limit=4")
    followed = [*page["games"]]
    for number in range(2, page["pages"] + 1):
        jump = f"{address}&limit=4&page={number}"
        page = Api().get(f"{jump}&after={page['nextCursor']}")
        assert page == Api().get(jump), jump
        followed += page["games"]
    assert (followed, page["nextCursor"]) == (whole, None), sort
    assert len(whole) > 16


@pytest.mark.parametrize("is_large", [False, True])
def test_a_cursor_and_a_jump_give_the_same_pages(games, is_large, become_large, monkeypatch):
    if is_large:
        become_large()
        take_census()
    monkeypatch.setattr(paging, "NEAR_THE_START", 10)
    for sort in SORTS:
        check_a_cursor_against_jumps(sort)


def test_a_cursor_whose_game_is_gone_falls_back_to_the_page_number(games, become_large):
    second = Api().get("/games?page=2")
    assert len(second["games"]) == 24
    assert Api().get("/games?page=2&after=999999") == second
    become_large()
    take_census()
    assert Api().get("/games?page=2&after=999999") == second


def test_a_visitors_page_is_kept_until_staff_edit(client, django_assert_num_queries):
    game = make_game("Moss", ["RPG"])
    first = client.get("/")
    with django_assert_num_queries(1):
        again = Client().get("/")
    assert (again.content, again.headers) == (first.content, first.headers)
    Game.objects.update(title="Fern")
    services.refresh_game(game.pk)
    assertContains(Client().get("/"), "Fern")


def test_nobody_is_shown_anothers_page(client, member, member_client, friend):
    buy(member, make_game("Moss", ["RPG"]))
    (friends_client := Client()).force_login(friend)
    for _ in range(2):
        assertContains(member_client.get("/"), "In your Deck")
        assertNotContains(friends_client.get("/"), "In your Deck")
        for personal in ("In your Deck", "data-member", "csrfmiddlewaretoken"):
            assertNotContains(client.get("/"), personal)


def test_a_listed_price_is_the_one_that_checkout_charges(client, member_client):
    game = make_game("Moss", ["RPG"])

    def prices():
        pages = [each.get("/?sort=name").text for each in (client, member_client)]
        quote = Api().get(f"/games/{game.pk}/quote")["monthlyPriceCents"] // 100
        return {quote, *(int(re.search(r'class="price">\$(\d+)', page)[1]) for page in pages)}

    [before] = prices()
    Genre.objects.filter(name="RPG").update(price=F("price") + 20)
    services.refresh_game(game.pk)
    assert prices() == {before + 7}


def test_a_member_sees_a_new_rating_at_once(member_client):
    game = make_game("Moss", ["RPG"])
    assertContains(member_client.get("/?sort=name"), ">Unrated<")
    add_reviews(game, 8)
    assertContains(member_client.get("/?sort=name"), ">8.0</b>")
