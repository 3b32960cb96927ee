"""Files as shops, launchers and game databases write them."""

import json
from datetime import date, timedelta
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from catalog import curating
from catalog.importing import undoing
from catalog.merging import merge_games
from catalog.models import Game, ImportJob
from catalog.services import refresh_game
from crosshoc_site.foundation.web.refusals import WrongState
from deck.quotes import check_can_be_leased
from tests.factories import Api, make_game

CASES = Path(__file__).parent / "cases"
IMAGES = "https://img.example.com"

EXPECTED = {
    "gamelist.xml": {
        "Lantern Orchard": {
            "released_on": date(2003, 9, 13),
            "genres": ["Puzzle"],
            "credits": "Moth Hill",
            "imported_score": 8,
            "description": "Pick fruit after dark.",
        },
        "Gravel Kings": {
            "released_on": date(2004, 11, 2),
            "genres": ["Racing"],
            "credits": "Slow Bend",
        },
    },
    "slash-genres.csv": {
        "Mudfield League": {"genres": ["Sports"], "tags": ["Football"]},
        "Diamond Innings": {"genres": ["Sports"], "tags": ["Baseball"]},
        "Ashen Oath": {"genres": ["RPG", "Action", "Adventure"], "tags": ["Brawler"]},
        "Ember Oath": {"genres": ["RPG", "Action", "Adventure"], "tags": []},
        "Tin Regiment": {"genres": ["Strategy"], "tags": []},
    },
    "launcher-export.csv": {
        "Lantern Orchard": {
            "description": "Pick fruit after dark.\n\nBring a friend.",
            "cover_url": f"{IMAGES}/lantern-cover.webp",
            "platforms": [],
        },
        "Gravel Kings": {
            "cover_url": f"{IMAGES}/gravel-cover.webp",
            "platforms": ["PlayStation 2"],
        },
    },
    "qualified-columns.csv": {
        "Tin Regiment": {
            "released_on": date(2000, 4, 9),
            "credits": "Brass Button",
            "imported_score": 9,
            "genres": ["Strategy"],
        },
        "Gravel Kings": {"imported_score": 7},
    },
    "playtimes.csv": {
        "Lantern Orchard": {"released_on": date(2019, 3, 24)},
        "Gravel Kings": {"released_on": date(2021, 11, 5)},
    },
    "trailing-article.csv": {"The Hour of the Heron": {"platforms": ["Mac", "PC"]}},
    "cyrillic-1251.csv": {"Соляной курьер": {"genres": ["RPG"]}, "Оловянный полк": {}},
    "steam-store.json": {
        "Lantern Orchard": {"is_adult": False, "is_upcoming": False},
        "Velvet Manor": {"is_adult": True},
        "Wolf of the Marches": {"is_adult": False},
        "Salt Courier": {"is_upcoming": True},
    },
    "rawg-search.json": {
        "Gravel Kings": {"imported_score": 9, "tags": ["Rally"], "is_upcoming": False},
        "Gravel Queens": {"imported_score": None, "is_upcoming": True},
    },
    "igdb-expanded.json": {
        "Paddle Court": {
            "released_on": date(1972, 11, 29),
            "credits": "Brass Button",
            "publisher": "Far Shore",
            "platforms": ["Commodore C64/128/MAX"],
            "tags": [],
            "cover_url": "https://images.example.com/igdb/image/upload/t_1080p/co1abc.jpg",
        }
    },
}


def fact(game, name):
    if name == "genres":
        return [link.genre.name for link in game.genre_links.all()]
    value = getattr(game, name)
    return [each.name for each in value.all()] if name in ("tags", "platforms") else value


def facts(expected):
    return {
        game.title: {name: fact(game, name) for name in expected.get(game.title, ())}
        for game in Game.objects.all()
    }


@pytest.mark.parametrize("name", sorted(file.name for file in CASES.iterdir()))
def test_a_file_gives_its_games_and_nothing_more_the_second_time(load, name):
    data = (CASES / name).read_bytes()
    report = load(data)
    assert facts(EXPECTED[name]) == EXPECTED[name]
    assert len(report.problems) == report.skipped == (2 if name == "steam-store.json" else 0)
    assert load(data).unchanged == len(EXPECTED[name])


MOSS = {
    "Moss": {
        "released_on": date(2001, 2, 3),
        "credits": "Fern",
        "imported_score": 9,
        "genres": ["RPG", "Action"],
    }
}


@pytest.mark.parametrize(
    "text",
    [
        "gameName,firstReleaseDate,devs,avgUserScore,genreList\nMoss,2001-02-03,Fern,9,RPG|Action",
        "Title,Rel. Date,Developer Name,My Rating,Genres,Primary Genre\n"
        "Moss,2001-02-03,Fern,9,Action,RPG",
        "Titre,Date de sortie initiale,Dév.,Note moyenne,Genre principal\n"
        "Moss,2001-02-03,Fern,9,RPG/Action",
        "Titel,Erstveröffentlichung,Entw.,Durchschnittsbewertung,Hauptgenre\n"
        "Moss,2001-02-03,Fern,9,RPG/Action",
        "Título,Fecha de lanzamiento original,Nombre del estudio,Nota media,Género principal\n"
        "Moss,2001-02-03,Fern,9,RPG/Action",
        "| title | date | dev | score | genre |\n|---|---|---|--:|---|\n"
        "| Moss | 2001-02-03 | Fern | 9 | RPG, Action |",
        '<?xml version="1.0"?><alternativeEmulator><label>A</label></alternativeEmulator><gameList>'
        "<folder><name>Old</name><desc>A folder</desc></folder>"
        '<game id="0"><name>Moss</name><releasedate>20010203T000000</releasedate>'
        "<developer>Fern</developer><rating>0.9</rating><image>./moss.png</image>"
        "<genres><genre>RPG</genre><genre>Action</genre></genres></game></gameList>",
    ],
    ids=["camel", "english", "french", "german", "spanish", "markdown", "es-de"],
)
def test_columns_are_known_with_qualifiers_and_in_other_shapes(load, text):
    assert load(text).problems == []
    assert facts(MOSS) == MOSS


def test_a_qualifier_that_changes_the_meaning_is_not_dropped(load):
    header = "title,first name,rating count,publisher url,average playtime,last played date"
    assert load(f"{header}\nMoss,Ada,7,x,3,2020").read_as == {"title": "title"}


def test_a_scale_in_wide_brackets_and_descriptors_as_text(load):
    load('[{"title": "Moss", "Rating（out of 20）": 9, "content_descriptors": {"ids": ["3"]}}]')
    assert Game.objects.values_list("imported_score", "is_adult").get() == (4.5, True)


def test_launchbox(load):
    load(
        "<LaunchBox><Game><Title>Moss</Title><ReleaseDate>2001-02-03T00:00:00-08:00</ReleaseDate>"
        "<Developer>Fern</Developer><Genre>Role-Playing; Action</Genre><Notes>Green.</Notes>"
        "<Rating>E - Everyone</Rating><StarRating>0</StarRating>"
        "<CommunityStarRating>4.5</CommunityStarRating></Game>"
        "<AlternateName><Name>Mousse</Name></AlternateName></LaunchBox>"
    )
    expected = {"Moss": MOSS["Moss"] | {"description": "Green.", "age_rating": "E - Everyone"}}
    assert facts(expected) == expected


def test_a_title_stored_with_its_article_last_is_still_found(load):
    load("title,year\nMoss,2013\n")
    Game.objects.update(title="Heron, The: Dawn")
    refresh_game(Game.objects.get().pk)
    assert load('title,year\n"The Heron: Dawn",2013\n').added == 0


def test_a_title_tells_an_add_on_only_where_the_file_does_not(load):
    load("title\nMoss - Winter DLC\nMoss Soundtrack\nDLC Quest\nFern + OST\nGhost\n")
    load("title,type\nLife's Soundtrack,game\nFern Demo,demo\n")
    assert set(facts({})) == {"DLC Quest", "Fern + OST", "Ghost", "Life's Soundtrack"}


def test_a_category_of_genres_is_no_kind(load):
    load("title,category\nMoss,Music\nFern,Puzzle\n")
    assert facts({"Fern": ["genres"]}) == {"Moss": {}, "Fern": {"genres": ["Puzzle"]}}


def test_a_phrase_gives_its_genre_only_to_a_game_that_has_no_other(load):
    load('title,genre\nKarts,Kart Racing\nHorses,"Horse Racing, Sports"\n')
    expected = {
        "Karts": {"genres": ["Racing"], "tags": ["Kart Racing"]},
        "Horses": {"genres": ["Sports"], "tags": ["Horse Racing"]},
    }
    assert facts(expected) == expected


def steam(when, *, coming_soon):
    release = {"coming_soon": coming_soon, "date": str(when)}
    return json.dumps([{"name": "Moss", "steam_appid": 7, "release_date": release}])


@pytest.mark.parametrize("when", ["Coming soon", "this year", "this month", "Q1 2020"])
def test_a_game_that_is_not_out_is_not_leased_until_its_source_says_so(load, member, client, when):
    today = timezone.localdate()
    periods = {"this year": today.year, "this month": f"{today:%b %Y}"}
    load(steam(periods.get(when, when), coming_soon=True))
    game = Game.objects.get()
    assertContains(client.get(game.get_absolute_url()), "Moss is not out yet.")
    assertNotContains(client.get("/"), "Add to Deck")
    [listed] = Api().get("/games")["games"]
    assert (listed["isUpcoming"], listed["isOnOffer"]) == (True, False)
    assert [Api().get(f"/games?{new}")["total"] for new in ("section=new", "range=30d")] == [0, 0]
    order = {"gameId": game.pk, "leasePeriod": 1, "copies": 1}
    assert "not_released" in str(Api(member).post("/deck", order, status=409))
    to_cart = {"months": 1, "copies": 1, "to_cart": ""}
    assertContains(client.post(reverse("lease", args=[game.pk]), to_cart, follow=True), "not out")
    assertContains(client.get("/cart"), "Your cart is empty")
    load("title,coming soon\nMoss,no\n", source="other")
    assert Game.objects.get().is_upcoming
    load(steam("3 Feb, 2020", coming_soon=False))
    check_can_be_leased(Game.objects.get())


def test_an_exact_date_may_slip_and_then_comes_by_itself(load, clock):
    today = timezone.localdate()
    load(steam(today + timedelta(2), coming_soon=True))
    load(delayed := steam(today + timedelta(9), coming_soon=True))
    clock.shift(timedelta(8))
    with pytest.raises(WrongState, match="not out yet"):
        check_can_be_leased(Game.objects.get())
    clock.shift(timedelta(2))
    assert load(delayed).unchanged == 1
    check_can_be_leased(Game.objects.get())


def test_a_game_due_next_year_does_not_come_out_on_its_first_day(load, clock):
    year = timezone.localdate().year + 1
    load(text := f"title,date\nMoss,{year}\nFern,{year - 1}\n")
    clock.shift(date(year, 1, 2) - timezone.localdate())
    assert load(text).unchanged == 2
    assert [game.title for game in Game.objects.all() if game.is_on_offer] == ["Fern"]
    load(f"title,date\nMoss,{year}-01-02\n")
    check_can_be_leased(Game.objects.get(title="Moss"))


def test_upgrading_marks_the_imported_games_that_have_a_vague_date_ahead(db, clock):
    ahead = {"released_on": date(timezone.localdate().year + 1, 1, 1), "imported_from": "steam"}
    make_game("Vague", release_precision="year", **ahead)
    make_game("Exact", **ahead)
    make_game("Edited", release_precision="year", edited_fields=["released_on"], **ahead)
    import_module("catalog.migrations.0006_awaited_games").mark_awaited_games(apps, None)
    assert Game.objects.get(is_unreleased=True).title == "Vague"


@pytest.mark.both_databases
def test_extras_that_were_taken_for_games_are_archived_by_the_next_import(run):
    rows = ["7,Moss,game", "18,Winter,dlc", "29,Tunes,music", "40,Chosen,dlc", "51,Merged,dlc"]
    text = "\n".join(["appid,title,type", *rows, "62,Fern,game"])
    run(text, "--map", "kind=")
    ids = dict(Game.objects.values_list("title", "pk"))
    curating.edit_games([ids["Chosen"]], {"status": "published"})
    merge_games(ids["Moss"], ids["Merged"])
    assert "'Winter' is an add-on, and is archived" in run(text.replace("7,Moss,game\n", ""))
    assert {game.title for game in Game.objects.listed()} == {"Moss", "Fern", "Chosen"}
    undoing.undo(ImportJob.objects.latest("id"), lambda *_: None)
    assert Game.objects.listed().count() == 5
