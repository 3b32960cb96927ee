"""Files as shops, launchers and game databases write them."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from catalog.models import Game
from catalog.services import refresh_game
from crosshoc_site.common.errors import WrongState
from deck.quotes import check_can_be_leased
from tests.factories import Api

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


@pytest.mark.parametrize("when", ["Coming soon", "this year", "Q1 2020"])
def test_a_game_that_is_not_out_is_not_leased_until_its_source_says_so(load, member, client, when):
    load(steam(when.replace("this year", str(timezone.localdate().year)), coming_soon=True))
    game = Game.objects.get()
    assertContains(client.get(game.get_absolute_url()), "Moss is not out yet.")
    assertNotContains(client.get("/"), "Add to Deck")
    order = {"gameId": game.pk, "leasePeriod": 1, "copies": 1}
    assert "not_released" in str(Api(member).post("/deck", order, status=409))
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
