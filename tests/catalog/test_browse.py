from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from catalog import derived, services
from catalog.models import Game
from tests.factories import Api, add_reviews, buy, make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]


def titles(query="", api=None):
    return [game["title"] for game in (api or Api()).get(f"/games?{query}")["games"]]


def released(**dates):
    for title, day in dates.items():
        make_game(title, released_on=date.fromisoformat(day))


def many_games(count, **fields):
    games = [
        Game(title=f"Game {n}", imported_score=Decimal(10) - Decimal(n // 10) / 10, **fields)
        for n in range(count)
    ]
    for game in games:
        derived.derive(game, [])
    services.catalog_changed([game.pk for game in Game.objects.bulk_create(games)])


def test_the_default_order_is_the_fixed_shuffle():
    for pk in (1, 2, 3, 4, 102, 101):
        make_game(str(pk), id=pk)
    assert titles() == ["101", "3", "1", "102", "4", "2"]


def test_only_published_games_are_listed():
    for status in ("draft", "published", "archived"):
        make_game(status, status=status)
    assert titles() == ["published"]


def test_adult_games_need_both_the_parameter_and_an_opted_in_member(member, friend):
    make_game("Late", is_adult=True)
    friend.shows_adult_games = True
    friend.save()
    assert titles("adult=1") == titles("adult=1", Api(member)) == titles("", Api(friend)) == []
    assert titles("adult=1", Api(friend)) == ["Late"]


def test_new_is_the_last_ninety_days_or_badged_newest_first():
    released(edge="2026-08-20", past="2026-08-19", today="2026-11-18", soon="2026-11-19")
    make_game("badged", released_on=date(2001, 1, 1), badge="new")
    assert titles("section=new") == ["today", "edge", "badged"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("range=30d", "oct19 sun mon"),
        ("range=week", "mon next_sun"),
        ("range=next", "next_mon"),
        ("range=calendar", "sun mon next_sun next_mon nov30"),
        ("range=calendar&month=2026-10", "oct18 oct19"),
        ("metric=2025", "old"),
        ("year_min=2025&year_max=2025", "old"),
        ("year_max=2025", "old"),
        ("range=week&section=new", "mon"),
    ],
)
def test_dates_narrow_the_list(query, expected):
    released(old="2025-12-31", oct18="2026-10-18", oct19="2026-10-19", sun="2026-11-15")
    released(mon="2026-11-16", next_sun="2026-11-22", next_mon="2026-11-23", nov30="2026-11-30")
    make_game("undated")
    assert titles(f"{query}&sort=release-date")[::-1] == expected.split()


def test_a_vague_date_is_in_no_week_and_a_year_in_no_month(clock):
    make_game("year", released_on=date(2027, 1, 1), release_precision="year")
    make_game("month", released_on=date(2027, 1, 1), release_precision="month")
    clock.move_to(date(2026, 12, 30))
    assert titles("range=week") == []
    assert titles("range=calendar&month=2027-01") == ["month"]


def test_metrics_bring_their_own_order():
    for title, year, score, fans in [
        ("a", 2026, 6, 9),
        ("b", 2026, 9, 1),
        ("c", 2025, 9, 1),
        ("d", 2025, 6, 9),
    ]:
        make_game(
            title, released_on=date(year, 3, 1), imported_score=score, imported_popularity=fans
        )
    assert (titles("metric=year"), titles("metric=2025")) == (["b", "a"], ["d", "c"])


def test_top_needs_an_imported_score_or_three_reviews():
    add_reviews(make_game("two"), 10, 10)
    add_reviews(make_game("three"), 7, 7, 7)
    make_game("imported", imported_score=8)
    assert titles("section=top") == titles("metric=all-time") == ["imported", "three"]


def test_top_is_the_best_250_of_what_the_filters_leave_in_any_order():
    many_games(260)
    make_game("Weak", ["Puzzle"], imported_score=2)
    top = Api().get("/games?section=top&sort=name&limit=100&page=3")
    assert (top["total"], top["games"][-1]["title"]) == (250, "Game 249")
    assert titles("section=top&genre=puzzle") == ["Weak"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("genre=rpg", "both rpg"),
        ("GENRE=Rpg&genre=action", "action both rpg"),
        ("genre=rpg&genre=action&match=ALL", "both"),
        ("genre=rpg&exclude=action", "rpg"),
        ("exclude=rpg&exclude=action", "none"),
        ("genre=knitting", ""),
        ("genre=rpg&genre=knitting", ""),
        ("platform=Xbox One&platform=pc", "both rpg"),
        ("developer=kiln-key", "action"),
        ("developer=Kiln %26 Key&genre=rpg", ""),
        ("rating_min=8.5", "rpg"),
        ("rating_min=0", "both rpg"),
        ("price_max=12", "none"),
        ("unknown=1&genre=", "action both none rpg"),
    ],
)
def test_filters_narrow_the_list_together(query, expected):
    make_game("rpg", ["RPG"], ["PC", "Xbox One"], imported_score=Decimal("8.5"))
    make_game("both", ["RPG", "Action"], ["PC"], imported_score=Decimal("8.4"))
    make_game("action", ["Action"], developers=["Kiln & Key"])
    make_game("none")
    assert titles(f"{query}&sort=name") == expected.split()


def test_name_order_skips_articles_and_accents_and_counts_numbers():
    expected = [
        "An Apple",
        "Échelle",
        "eel",
        "Quest",
        "Quest 2",
        "The Quest 12",
        "Questing",
        "Theme",
        "A Zoo",
    ]
    for title in reversed(expected):
        make_game(title)
    assert titles("sort=name") == titles("sort=title") == expected


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("release-date", "b a unknown"),
        ("year-desc", "b a unknown"),
        ("average-rating", "a b unknown"),
        ("rating", "a b unknown"),
        ("price", "unknown b a"),
        ("date-added", "b a unknown"),
    ],
)
def test_sorts_put_the_unknown_last(sort, expected):
    make_game("unknown", created_at=timezone.now() - timedelta(2))
    make_game("a", ["RPG"], released_on=date(2001, 1, 1), imported_score=9)
    make_game("b", ["Racing"], released_on=date(2002, 1, 1), imported_score=1)
    assert titles(f"sort={sort}") == expected.split()


def test_popularity_follows_the_badges_and_what_members_do(member):
    for badge in ("new", "editors-pick", "top-rated", "trending"):
        make_game(badge, badge=badge)
    make_game("plain")
    services.set_wish(member, make_game("wished").pk, wished=True)
    buy(member, make_game("leased"))
    expected = ["trending", "top-rated", "editors-pick", "new", "leased", "wished", "plain"]
    assert titles("sort=popularity") == expected


@pytest.mark.parametrize(
    "sort",
    ["relevance", "date-added", "name", "release-date", "popularity", "average-rating", "price"],
)
def test_pages_never_overlap_or_drop_a_game(sort):
    many_games(60)
    pages = [titles(f"sort={sort}&page={page}") for page in (1, 2, 3, 4)]
    assert [len(page) for page in pages] == [24, 24, 12, 0]
    assert len({title for page in pages for title in page}) == 60


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("okami", ["Ōkami", "Okamiden", "Return of Okami"]),
        ("SKY mans", ["No Man's Sky"]),
        ("100%25", ["100% Juice"]),
        ("%25", ["100% Juice"]),
        ("_", []),
        ("ведьмак", ["Ведьмак"]),
    ],
)
def test_q_matches_titles_with_the_exact_one_first(words, expected):
    for title in ["Return of Okami", "Okamiden", "Ōkami", "No Man's Sky", "100% Juice", "Ведьмак"]:
        make_game(title)
    assert titles(f"q={words}") == expected


def test_mine_is_personal(member, friend):
    buy(member, make_game("leased"))
    services.set_wish(member, make_game("wished").pk, wished=True)
    assert titles("mine=deck", Api(member)) == ["leased"]
    assert titles("mine=wishlist", Api(member)) == ["wished"]
    assert titles("mine=deck", Api(friend)) == []
    Api().get("/games?mine=deck", 401)


BAD_VALUES = [
    "section=old",
    "range=year",
    "month=2026-13",
    "metric=99999",
    "match=some",
    "mine=cart",
    "sort=colour",
    "page=0",
    "page=" + "9" * 5000,
    "year_min=soon",
    "rating_min=11",
    "rating_min=NaN",
    "price_max=-1",
    "price_max=1e999999",
    "q=%00",
    "genre=" + "x" * 201,
    "adult=maybe",
]


@pytest.mark.parametrize("query", BAD_VALUES, ids=lambda query: query[:20])
def test_a_bad_value_is_dropped_with_a_notice_on_the_page_and_refused_by_the_api(client, query):
    make_game("Still here")
    name = query.partition("=")[0]
    page = client.get(f"/?{query}").text
    assert f"Ignored <b>{name}=" in page
    assert "Still here" in page
    assert list(Api().get(f"/games?{query}", 422)["fields"]) == [name]
