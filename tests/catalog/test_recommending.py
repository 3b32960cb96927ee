import re

import pytest
from pytest_django.asserts import assertContains

from catalog import curating, services
from catalog.browse.overview import current_overview
from catalog.recommending import candidates
from crosshoc_site.for_you.jobs import retrain
from reviews.services import write_review
from tests.factories import Api, add_reviews, buy, make_game, make_user

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]


def similar(game):
    return [(each["title"], each["reason"]) for each in Api().get(f"/games/{game.pk}")["similar"]]


def for_you(client):
    page = client.get("/for-you").text
    return re.findall(r'<h3><a [^>]*>(.*?)</a>.*?class="reason">(.*?)<', page, re.DOTALL)


@pytest.mark.parametrize("compared", [1000, 1], ids=["small catalog", "large catalog"])
def test_a_studio_and_shared_leases_lift_a_game_and_are_given_as_the_reason(monkeypatch, compared):
    monkeypatch.setattr(candidates, "BEST_RATED_COMPARED", compared)
    game = make_game("Itself", ["RPG"], developers=["Kiln"])
    make_game("Best", ["RPG"], imported_score=9)
    make_game("Sibling", ["RPG"], developers=["Kiln"], imported_score=8)
    make_game("Other genre", ["Puzzle"], developers=["Kiln"], imported_score=10)
    together = make_game("Together", ["RPG"], imported_score=8)
    for name in "abc":
        buy(user := make_user(name), game)
        buy(user, together)
    retrain.call()
    assert similar(game) == [
        ("Together", "Liked by the same members"),
        ("Sibling", "Also by Kiln"),
        ("Best", "Also RPG"),
    ]


def test_one_members_leases_are_never_given_away(member):
    game, other = make_game("Itself", ["RPG"]), make_game("Other", ["RPG"])
    buy(member, game)
    buy(member, other)
    retrain.call()
    assert similar(game) == [("Other", "Also RPG")]


def test_a_rare_tag_counts_for_more_than_a_common_or_empty_one():
    game = make_game("Itself", ["RPG"], tags=["3D", "Pirates", "General"])
    make_game("Vague", ["RPG"], tags=["General"], imported_score=8)
    for number in range(2):
        make_game(f"Common {number}", ["RPG"], tags=["3D"], imported_score=8)
    make_game("Rare", ["RPG"], tags=["Pirates"], imported_score=8)
    assert [similar(game)[place] for place in (0, 3)] == [
        ("Rare", "Also Pirates and RPG"),
        ("Vague", "Also RPG"),
    ]


def test_add_ons_come_after_other_games():
    game = make_game("Itself", ["RPG"])
    for title, score in [
        ("Dune", 9),
        ("Dune: More Sand", 9),
        ("Itself - Epilogue", 9),
        ("Moss", 6),
    ]:
        make_game(title, ["RPG"], imported_score=score)
    assert [title for title, _ in similar(game)][:2] == ["Dune", "Moss"]


def test_no_title_is_on_the_shelf_twice():
    game = make_game("Itself", ["RPG"])
    for title, score in [("Moss: Tide", 9), ("Moss - Tide", 8), ("Fern", 7)]:
        make_game(title, ["RPG"], imported_score=score)
    assert [title for title, _ in similar(game)] == ["Moss: Tide", "Fern"]


def test_the_cache_follows_ratings_and_edits_at_once():
    game, first = make_game("Itself", ["RPG"]), make_game("First", ["RPG"], imported_score=8)
    second = make_game("Second", ["RPG"], imported_score=7)
    assert [title for title, _ in similar(game)] == ["First", "Second"]
    add_reviews(second, 10, 10, 10, 10)
    assert [title for title, _ in similar(game)] == ["Second", "First"]
    first.genre_links.all().delete()
    services.refresh_game(first.pk)
    assert [title for title, _ in similar(game)] == ["Second"]


def test_for_you_follows_leases_wishes_and_reviews(member, member_client):
    assertContains(member_client.get("/for-you"), "games like it appear here")
    own = {
        genre: make_game(f"My {genre}", [genre]) for genre in ("RPG", "Puzzle", "Racing", "Sports")
    }
    for genre in [*own, "Indie"]:
        make_game(f"New {genre}", [genre], imported_score=8)
    make_game("Adult RPG", ["RPG"], is_adult=True)
    buy(member, own["RPG"])
    services.set_wish(member, own["Puzzle"].pk, wished=True)
    write_review(member, own["Racing"].pk, 10, "")
    buy(member, own["Sports"])
    write_review(member, own["Sports"].pk, 4, "")
    assert for_you(member_client) == [
        ("New Racing", "Because you gave My Racing 10 out of 10"),
        ("New RPG", "Because you leased My RPG"),
        ("New Puzzle", "Because you wished for My Puzzle"),
        ("New Indie", "Popular here"),
    ]


def test_the_members_games_take_turns_as_the_reason(member, member_client):
    buy(member, make_game("My RPG", ["RPG"]))
    services.set_wish(member, make_game("My Puzzle", ["Puzzle"]).pk, wished=True)
    for number in range(3):
        make_game(f"RPG {number}", ["RPG"])
        make_game(f"Puzzle {number}", ["Puzzle"])
    titles = [title for title, _ in for_you(member_client)]
    assert titles == ["RPG 0", "Puzzle 0", "RPG 1", "Puzzle 1", "RPG 2", "Puzzle 2"]


def test_a_genres_candidates_are_read_again_only_when_a_change_reaches_them(monkeypatch):
    monkeypatch.setattr(candidates, "BEST_RATED_COMPARED", 1)
    best, other = (make_game("Quest", ["RPG"], imported_score=score) for score in (7, 5))

    def compared():
        return candidates.best_in_genre(best.genre_ids[0], current_overview())

    first = compared()
    add_reviews(other, 6)
    make_game("Elsewhere", ["Puzzle"], imported_score=10)
    assert compared() is first
    add_reviews(other, 10, 10, 10, 10, 10)
    assert list(compared().ratings) == [other.pk]
    curating.edit_games([other.pk], {"status": "archived"})
    assert list(compared().ratings) == [best.pk]


def test_a_large_studio_does_not_crowd_out_one_that_is_read_with_it(monkeypatch):
    monkeypatch.setattr(candidates, "BY_THE_STUDIO_COMPARED", 2)
    large = [make_game(f"Kiln {n}", developers=["Kiln"], imported_score=9) for n in range(4)]
    small = make_game("Moss", developers=["Fern"], imported_score=5)
    kiln, fern = (game.developers.get().pk for game in (large[0], small))
    found = candidates.best_by_studios([kiln, fern], current_overview())
    assert list(found[kiln].ratings) == [game.pk for game in large[:2]]
    assert list(found[fern].ratings) == [small.pk]
