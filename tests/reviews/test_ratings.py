from decimal import Decimal

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from tests.factories import add_reviews, make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]


@pytest.mark.parametrize(
    ("imported", "ratings", "expected"),
    [
        (None, [], None),
        ("8.25", [], Decimal("8.3")),
        (None, [7, 8, 8, 8], Decimal("7.8")),
        ("9", [1], Decimal("7.7")),
        ("6", [10, 10, 10, 10, 10], Decimal("8.0")),
    ],
)
def test_an_imported_score_weighs_as_five_ratings(imported, ratings, expected):
    game = make_game(imported_score=imported and Decimal(imported))
    add_reviews(game, *ratings)
    assert game.rating == expected


def test_hidden_reviews_are_neither_counted_nor_shown(client):
    game = make_game()
    add_reviews(game, 10, 9, 2, comment="Seen")
    add_reviews(game, 1, comment="Unseen", is_hidden=True)
    page = client.get(f"{game.get_absolute_url()}/reviews")
    assert (game.rating, game.review_count) == (7, 3)
    assertContains(page, "Seen", count=3)
    assertNotContains(page, "Unseen")
    assertContains(page, "--filled:67%")
