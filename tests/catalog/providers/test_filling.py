from datetime import date

import pytest

from catalog import curating, merging
from catalog.models import Game, Lookup, Provider
from catalog.providers import filling, jobs
from catalog.providers.candidates import Candidate
from tests.catalog.providers.conftest import NAMES, enrich, fresh
from tests.factories import make_game

DAY, OLD, FAR_AHEAD = date(2016, 5, 13), date(1993, 12, 10), date(2060, 1, 2)


def accept(game):
    lookup = game.lookups.get()
    filling.fill(game.pk, lookup.provider, Candidate.from_json(lookup.candidates[0]))
    return fresh(game)


@pytest.mark.parametrize(
    ("name", "cover", "genre", "page"),
    [
        ("igdb", "upload/t_1080p/ar1.jpg", "Shooter", "https://www.igdb.com/games/game-1"),
        ("rawg", "games/1.jpg", "Shooter", "https://rawg.io/games/game-1"),
        ("steam", "1/header.jpg?t=1", "Action", "https://store.steampowered.com/app/1/"),
    ],
)
def test_a_sure_match_is_applied_and_credited(fake, client, name, cover, genre, page):
    fake.has("MOSS® II: Embers")
    game = make_game("Moss 2 - Embers", released_on=date(2016, 1, 1), release_precision="year")
    assert "Game data" not in client.get("/").text
    enrich(name)
    game = fresh(game)
    assert (game.title, game.description) == ("Moss 2 - Embers", "All about number 1 & more.")
    assert (game.release_text, game.credits) == ("13 May 2016", "Brass Button")
    assert (game.publisher, game.genres.get().name) == ("Far Shore", genre)
    assert game.cover_url.startswith("https://")
    assert game.cover_url.endswith(cover)
    assert (game.screenshots.count(), game.platforms.count(), game.edited_fields) == (2, 0, [])
    Provider.objects.update(is_on=False)
    shown = client.get(game.get_absolute_url())
    assert f'href="{page}"' in shown.text
    assert "img-src 'self' https:" in shown["Content-Security-Policy"]
    listing = client.get(f"/?genre={genre}").text
    assert game.title in listing
    assert f'pictures from <a href="{Provider.HOMES[name]}"' in listing


@pytest.mark.parametrize("name", NAMES)
def test_namesakes_each_get_their_own(fake, name):
    fake.has("DOOM (2016)" if name == "rawg" else "DOOM")
    fake.has("Doom", OLD)
    fake.has("Doom II", date(1994, 10, 10))
    new = make_game("Doom", released_on=DAY)
    old = make_game("Doom (1993)")
    undated = make_game("Doom", developers=["Brass Button"])
    enrich(name)
    assert [game.lookups.get().external_id for game in (new, old, undated)] == ["1", "2", ""]
    assert [each["id"] for each in undated.lookups.get().candidates] == ["1", "2"]
    assert not fresh(undated).cover_url


STUDIO = {"developers": ["Brass Button Games, Inc."]}
LONG = "Hour of the Heron"


@pytest.mark.parametrize(
    ("name", "ours", "theirs", "outcome"),
    [
        ("igdb", {"released_on": date(2014, 1, 1), **STUDIO}, {}, "matched"),
        ("igdb", STUDIO, {}, "matched"),
        ("igdb", STUDIO, {"studio": "Brass Button Digital"}, "matched"),
        ("igdb", {"released_on": DAY, "developers": ["Brass"]}, {}, "studios differ"),
        ("igdb", {"title": LONG}, {"name": LONG}, "matched"),
        ("igdb", {"released_on": DAY, "developers": ["Far Shore"]}, {}, "matched"),
        ("igdb", {"released_on": DAY}, {"is_dlc": True}, "matched"),
        ("igdb", {"released_on": date(2015, 1, 1)}, {}, "years differ"),
        ("igdb", {"released_on": OLD, **STUDIO}, {}, "remake"),
        ("steam", STUDIO, {}, "only a remake"),
        ("igdb", {}, {}, "only the title"),
        ("rawg", {"released_on": DAY, "developers": ["Others"]}, {}, "studios differ"),
        ("igdb", {"released_on": DAY}, {"name": "Moss: Deluxe Edition"}, "title differs"),
        ("igdb", {"released_on": DAY}, {"name": "Moss 2"}, "title differs"),
        ("igdb", {"released_on": DAY}, {"name": "Moss and the Long Night"}, "not-found"),
        ("igdb", STUDIO, {"released": FAR_AHEAD}, "not out yet"),
        *((name, {"released_on": DAY}, {"is_adult": True}, "adult") for name in NAMES),
    ],
)
def test_what_is_sure_and_what_is_doubtful(fake, name, ours, theirs, outcome):
    fake.has(**{"name": "Moss"} | theirs)
    game = make_game(**{"title": "Moss"} | ours)
    enrich(name)
    lookup = game.lookups.get()
    assert outcome in (lookup.reason if lookup.state == "doubtful" else lookup.state)
    assert bool(fresh(game).cover_url) == (outcome == "matched")
    assert (fresh(game).status, fresh(game).is_adult) == ("published", False)


@pytest.mark.parametrize(("name", "size"), [("igdb", 50), ("rawg", 20)])
def test_a_namesake_on_a_later_page_is_found(fake, name, size):
    for number in range(size - 1):
        fake.has(f"Moss Tale {number}")
    fake.has("Moss", OLD)
    fake.has("Moss")
    game = make_game("Moss", released_on=DAY)
    enrich(name)
    assert game.lookups.get().external_id == str(size + 1)


def test_what_is_there_or_was_edited_stays(fake):
    fake.has("Moss")
    ours = {"released_on": date(2017, 3, 3), "cover": "covers/own.webp", "publisher": "Ours"}
    game = make_game("Moss", ["Puzzle"], ["PS4"], ["Brass Button Games"], ["Calm"], **ours)
    curating.edit_games([game.pk], {"description": ""})
    before = vars(fresh(game)) | {"_state": None}
    enrich("igdb")
    assert vars(fresh(game)) | {"_state": None} == before
    assert game.lookups.get().filled == ["screenshots"]


def test_an_edit_made_while_the_provider_answers_is_kept(fake, monkeypatch):
    def look_up_slowly(game, client, look_up=jobs.look_up):
        verdict = look_up(game, client)
        edits = {"description": "Ours"} if game.title == "Moss" else {"title": "Other"}
        curating.edit_games([game.pk], edits)
        return verdict

    monkeypatch.setattr(jobs, "look_up", look_up_slowly)
    fake.has("Moss")
    fake.has("Fern")
    moss, fern = (make_game(title, released_on=DAY) for title in ("Moss", "Fern"))
    enrich("rawg")
    assert (fresh(moss).description, bool(fresh(moss).cover_url)) == ("Ours", True)
    assert (fern.lookups.get().state, fresh(fern).cover_url) == ("not-found", "")


def test_an_adult_entry_hides_its_game_or_else_gives_it_no_pictures(fake):
    fake.has("Moss", is_adult=True)
    marked, kept_open = (make_game("Moss", released_on=DAY) for _ in range(2))
    curating.edit_games([kept_open.pk], {"is_adult": False})
    enrich("steam")
    marked, kept_open = accept(marked), accept(kept_open)
    assert (marked.is_adult, bool(marked.cover_url)) == (True, True)
    assert (kept_open.is_adult, kept_open.cover_url, kept_open.description) == (False, "", "")
    assert not kept_open.screenshots.exists()


def test_a_date_ahead_never_takes_a_game_off_the_shelf(fake):
    fake.has("Moss", FAR_AHEAD)
    game = make_game("Moss")
    enrich("steam")
    assert accept(game).is_on_offer


def test_no_request_or_decision_is_spent_on_a_game_that_is_complete(fake):
    fake.has("Moss")
    game = make_game("Moss", **STUDIO)
    make_game("Moss", is_sample=True)
    enrich("steam")
    assert game.lookups.get().state == "doubtful"
    enrich("igdb", "rawg")
    assert list(Lookup.objects.values_list("provider", "state")) == [("igdb", "matched")]
    assert not fake.asked("api.rawg.io")


def test_taking_a_match_back_leaves_later_edits_and_it_does_not_return(fake, client):
    fake.has("Moss")
    plain, edited = (make_game("Moss", released_on=DAY) for _ in range(2))
    enrich("igdb")
    curating.edit_games([edited.pk], {"description": "All about it, reworded."})
    for game in (plain, edited):
        filling.reject(game.pk, Provider.objects.get(pk="igdb"))
    enrich("igdb")
    assert vars(fresh(plain)) | {"_state": None} == vars(plain) | {"_state": None}
    assert (fresh(edited).description, fresh(edited).cover_url) == ("All about it, reworded.", "")
    credited = ["Details from" in client.get(g.get_absolute_url()).text for g in (plain, edited)]
    assert credited == [False, True]


@pytest.mark.parametrize("title", ["Moss", "Fern"])
def test_the_credit_follows_a_merge(fake, client, title):
    fake.has("Moss")
    kept, other = (make_game(each, released_on=DAY) for each in (title, "Moss"))
    enrich("rawg")
    merging.merge_games(kept.pk, other.pk)
    assert Game.objects.get().cover_url
    assert 'href="https://rawg.io/games/game-1"' in client.get(kept.get_absolute_url()).text
