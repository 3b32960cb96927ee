"""Cached counts, cursors and cached pages give what a plain query gives, right after any write."""

import re
from datetime import date, timedelta
from decimal import Decimal
from random import Random
from uuid import uuid4

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from catalog import counting, curating, services
from catalog.browse import facets, listing, paging
from catalog.merging import merge_games
from catalog.models import CountedGame, Developer, Game, Genre, Tag
from crosshoc_site.foundation.web.caches import ObjectCache
from reviews.services import delete_review, write_review
from tests.catalog.test_filters import counts
from tests.factories import Api, add_reviews, buy, make_game, raw_game, refreshed

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

SORTS = ["relevance", "date-added", "name", "release-date", "popularity", "average-rating", "price"]
FILTERS = [
    "",
    "genre=rpg&genre=puzzle",
    "genre=rpg&genre=action&match=all",
    "genre=rpg&exclude=action",
    "genre=rpg&genre=knitting",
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

    refreshed(
        raw_game(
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
        for number in range(60)
    )


def ids_of(query):
    return [game["id"] for game in Api().get(f"/games?{query}&limit=100")["games"]]


def check_totals():
    """The page is read from `Game`, and the total from `CountedGame`."""
    for query in FILTERS:
        with pytest.MonkeyPatch.context() as patch:
            # A list reads no more games than its total.
            patch.setattr(listing.Listing, "count", lambda self, query: 100)
            listed = ids_of(query)
        assert Api().get(f"/games?{query}")["total"] == len(listed), query


def writes(member):
    """One of each kind that can change a count."""
    rpg, puzzle = (Genre.objects.get(name=name) for name in ("RPG", "Puzzle"))
    out = Game.objects.listed().filter(released_on__lt=date(2026, 11, 1))
    ids = list(out.order_by("id").values_list("pk", flat=True))
    yield [write_review(member, pk, 10, "") for pk in ids[:12]]
    yield add_reviews(out.filter(imported_score=None).first(), 9, 9, 9)
    yield [delete_review(review) for review in member.reviews.all()[:6]]
    yield curating.edit_games(ids[:9], {"badge": "new"}, add_genre=puzzle, remove_genre=rpg)
    yield curating.edit_games(ids[3:6], {"status": "archived"})
    yield curating.edit_games(ids[4:8], {"status": "published", "is_adult": True})
    yield curating.delete_games(ids[8:11])
    yield merge_games(ids[11], ids[12])
    yield curating.merge_labels(Tag.objects.get(slug="dark"), [Tag.objects.get(slug="cosy")])
    with services.editing_genres():
        Genre.objects.filter(pk=rpg.pk).update(price=1)
    yield
    yield make_game("New", ["RPG"], ["PC"], ["Kiln"], ["Dark"], imported_score=9)


def test_every_total_and_count_follows_every_write(games, member, member_client, monkeypatch):
    def panels():
        return [counts(member_client, query) for query in ("", "genre=rpg&rating_min=7")]

    check_totals()
    before = panels()
    for _ in writes(member):
        check_totals()
        corrected = panels()
        with monkeypatch.context() as patch:
            patch.setattr(counting, "caches", {"counts": ObjectCache(uuid4().hex, {})})
            assert corrected == panels()
    assert panels() != before


def test_ratings_are_in_order_and_above_the_bound_right_after_reviews(member_client):
    made = [make_game(f"Game {n}", imported_score=Decimal("9.8")) for n in range(3)]

    def ratings(query):
        return re.findall(r'hidden="true">([\d.]+)</b>', member_client.get(f"/?{query}").text)

    assert ratings("sort=rating&price_max=99") == ["9.8"] * 3
    assert ratings("rating_min=9") == ["9.8"] * 3
    add_reviews(made[0], 1)
    assert ratings("sort=rating&price_max=99") == ["9.8", "9.8", "8.3"]
    assert ratings("rating_min=9") == ["9.8", "9.8"]
    assertContains(member_client.get("/?rating_min=9"), 'id="total">2 games')


def test_a_lease_moves_a_game_up_and_into_the_members_own_list_at_once(member, api):
    first, second = make_game("First"), make_game("Second")
    assert ids_of("sort=popularity") == [first.pk, second.pk]
    assert api.get("/games?mine=deck")["total"] == 0
    buy(member, second)
    assert ids_of("sort=popularity") == [second.pk, first.pk]
    assert api.get("/games?mine=deck")["total"] == 1


def test_a_cached_count_reads_only_the_rows_that_were_written_since(games):
    Api().get("/games?rating_min=7")
    add_reviews(Game.objects.listed().first(), 1)
    with CaptureQueriesContext(connection) as queries:
        Api().get("/games?rating_min=7")
    [counted] = [each["sql"] for each in queries if "catalog_countedgame" in each["sql"]]
    assert '"revision" >' in counted


def test_cancelled_rows_are_deleted_once_no_cached_count_can_need_them(games, member, monkeypatch):
    monkeypatch.setattr(counting, "REVISIONS_CORRECTED", 2)
    check_totals()
    for number, _ in enumerate(writes(member)):
        counting.delete_cancelled_rows()
        if number % 2:
            check_totals()
    assert CountedGame.objects.filter(weight=-1).exists()
    for _ in range(4):
        services.catalog_changed()
    counting.delete_cancelled_rows()
    assert CountedGame.objects.count() == Game.objects.listed(adult=True).count()
    check_totals()


def test_a_studio_whose_count_was_not_cached_can_become_the_commonest(member_client, monkeypatch):
    monkeypatch.setattr(counting, "LABELS_CACHED", 3)
    monkeypatch.setattr(facets, "LABELS_COUNTED", 2)

    def studios():
        return {name: n for name, n in counts(member_client, "").items() if "developer" in name}

    for number in range(1, 6):
        make_game(developers=[f"S{n}" for n in range(number)])
    assert studios() == {"developer=s0": 5, "developer=s1": 4}
    for _ in range(5):
        make_game(developers=["S4"])
        studios()
    assert studios() == {"developer=s4": 6, "developer=s0": 5}
    assert Developer.objects.count() > counting.LABELS_CACHED


def test_a_genres_shelf_is_the_start_of_its_list(games, client, monkeypatch):
    monkeypatch.setattr(listing, "READ_FOR_SHELVES", 6)
    shelves = client.get("/?section=genres&sort=name").text.split('class="shelf"')[1:]
    assert len(shelves) == 3
    for shelf in shelves:
        genre = re.search("<h2>(.*?)<", shelf)[1]
        shown = [int(pk) for pk in re.findall(r'<h3><a href="/games/(\d+)', shelf)]
        assert shown == ids_of(f"genre={genre}&sort=name")[:4]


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


def test_a_cursor_and_a_jump_give_the_same_pages(games, monkeypatch):
    monkeypatch.setattr(paging, "NEAR_THE_START", 10)
    for sort in SORTS:
        check_a_cursor_against_jumps(sort)


def test_a_cursor_whose_game_is_gone_falls_back_to_the_page_number(games):
    second = Api().get("/games?page=2")
    assert len(second["games"]) == 24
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
