import math
from datetime import date
from fractions import Fraction
from itertools import product

import pytest

from catalog import services
from catalog.models import Game, Genre
from catalog.price_list import Price
from deck.quotes import Quote, quote_for
from tests.factories import make_game

pytestmark = pytest.mark.usefixtures("db", "clock")

RECENT, OLDER = date(2025, 1, 1), date(2024, 12, 31)
# Worked out apart from the code: recent with an odd and an even id, then older likewise.
MONTHLY = {
    "RPG": (24, 24, 21, 22),
    "Action": (20, 21, 17, 18),
    "Shooter": (20, 21, 17, 18),
    "Sports": (20, 21, 17, 18),
    "Racing": (18, 19, 16, 16),
    "Strategy": (17, 17, 14, 15),
    "Simulation": (17, 17, 14, 15),
    "Adventure": (15, 16, 12, 13),
    "Platformer": (13, 14, 12, 12),
    "Puzzle": (12, 12, 12, 12),
    "Arcade": (12, 12, 12, 12),
    "Indie": (12, 12, 12, 12),
    "Casual": (12, 12, 12, 12),
    None: (13, 14, 12, 12),
}


def quote(dollars, months, copies):
    return Quote(Price(100 * dollars, is_by_formula=True), months, copies)


@pytest.mark.parametrize("genre", MONTHLY)
def test_the_listed_and_the_quoted_monthly_price(genre):
    dates = enumerate([RECENT, RECENT, OLDER, OLDER, None, None], start=1)
    games = [
        make_game(genres=[genre] if genre else [], id=pk, released_on=day) for pk, day in dates
    ]
    # A game with no date counts as an older one.
    expected = [*MONTHLY[genre], *MONTHLY[genre][2:]]
    assert [game.price_cents / 100 for game in games] == expected
    assert [quote_for(game, 6, 2) for game in games] == [quote(each, 6, 2) for each in expected]


def test_totals_round_each_copy_with_halves_up():
    discounts = {1: "1", 3: "0.95", 6: "0.90", 12: "0.85"}
    for monthly, months, copies in product(range(12, 60), discounts, range(1, 10)):
        per_copy = math.floor(monthly * months * Fraction(discounts[months]) + Fraction(1, 2))
        assert quote(monthly, months, copies).total_cents == 100 * per_copy * copies


@pytest.mark.parametrize(
    ("genre", "released_on", "query", "monthly", "total"),
    [
        ("RPG", RECENT, "leasePeriod=12&copies=9", 2400, 220_500),
        ("Adventure", OLDER, "leasePeriod=3&copies=2", 1200, 6800),
        ("Puzzle", RECENT, "", 3000, 8600),
    ],
)
def test_quotes_through_the_api(visitor_api, genre, released_on, query, monthly, total):
    Genre.objects.filter(name="Puzzle").update(price=86)
    make_game(genres=[genre], id=1, released_on=released_on)
    quote = visitor_api.get(f"/games/1/quote?{query}")
    assert (quote["monthlyPriceCents"], quote["totalCents"]) == (monthly, total)


@pytest.mark.parametrize(
    "query", ["leasePeriod=2", "leasePeriod=x", "copies=0", "copies=10", "copies=1.5"]
)
def test_a_quote_for_what_is_not_offered_is_refused(visitor_api, query):
    error = visitor_api.get(f"/games/{make_game().pk}/quote?{query}", 422)
    assert list(error["fields"]) == [query.partition("=")[0]]


@pytest.mark.both_databases
def test_the_first_genre_that_has_a_price_decides():
    Genre.objects.filter(name="Indie").update(price=None)
    game = make_game(genres=["Indie", "Racing", "RPG"], id=1, released_on=RECENT)
    assert game.price_cents == quote_for(game, 1, 1).total_cents == 1800


@pytest.mark.both_databases
def test_prices_follow_the_turn_of_the_year(clock):
    make_game(genres=["RPG"], id=1, released_on=RECENT)
    services.reprice_if_due()
    assert Game.objects.get().price_cents == 2400
    clock.move_to(date(2027, 1, 1))
    services.reprice_if_due()
    assert Game.objects.get().price_cents == 2100
