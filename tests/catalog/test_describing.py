"""Search by what a game is about. Only the slow test has the real model."""

import re
import shutil
import tomllib
from io import StringIO
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django_tasks_db.models import DBTaskResult
from packaging.requirements import Requirement
from pytest_django.asserts import assertContains, assertNotContains

from catalog import curating, services
from catalog.meaning import encoder, indexing, jobs, model_files
from catalog.meaning.vectors import DIMENSIONS, unit
from catalog.models import Game, Genre, Meaning, MeaningToCheck, Tag
from catalog.search import wording
from crosshoc_site.operations.launch import shop
from crosshoc_site.operations.launch.results import State
from tests.factories import Api, make_game

ROOT = Path(__file__).parents[2]
MUSL = re.compile("musllinux|none-any")

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

SUBJECTS = ["farm crops harvest", "lawyer attorney trial", "ocean submarine"]


class BySubject:
    """Stands in for the model. Texts are close if they have words from one of `SUBJECTS`."""

    def __init__(self, folder):
        pass

    def encode(self, text):
        vector = np.zeros(DIMENSIONS, np.float32)
        vector[: len(SUBJECTS)] = [sum(w in text.lower() for w in s.split()) for s in SUBJECTS]
        vector[len(SUBJECTS) + len(text)] = 0.5
        return unit(vector)

    def knows(self, word):
        return "zz" not in word

    def is_common(self, word):
        return word in {"lawyer", "player"}


@pytest.fixture(autouse=True)
def _own_models(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    encoder.encoder_of.cache_clear()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "Encoder", BySubject)
    monkeypatch.setattr(model_files, "has_runtime", lambda: True)
    return with_files(tmp_path / "given")


def with_files(folder, content="weights"):
    folder.mkdir(exist_ok=True)
    for name in model_files.ON_THE_HUB:
        (folder / name).write_text(content)
    return folder


@pytest.fixture
def games():
    return [
        make_game("Mossvale", ["Simulation"], description="Grow crops on a quiet farm."),
        make_game("Objection", ["Puzzle"], description="An attorney defends the accused at trial."),
        make_game("Deep Blue", ["Action"], description="Steer a submarine through enemy waters."),
    ]


def index_games(*flags):
    call_command("index_games", *flags, stdout=(said := StringIO()))
    return said.getvalue()


def found(query, filters=""):
    answer = Api().get(f"/games?q={query}&{filters}")
    assert answer["total"] == len(answer["games"])
    return [each["title"] for each in answer["games"]]


def describe(game, description):
    curating.edit_games([game.pk], {"description": description})


def test_without_a_model_words_of_descriptions_tags_and_genres_find_games(games):
    make_game("Hearth", ["RPG"], tags=["Cozy", "Farming Sim"])
    assert found("cozy farms") == ["Hearth"]
    assert found("a simulation about growing") == ["Mossvale"]
    assert found("submarines steering enemy calmly") == ["Deep Blue"]
    assert found("lawyer") == found("submarine xqzv") == []
    describe(games[1], "Be a lawyer.")
    Tag.objects.filter(slug="cozy").update(name="Snug")
    assert (found("lawyer"), found("trial"), found("snug")) == (["Objection"], [], ["Hearth"])
    assert not MeaningToCheck.objects.exists()


def test_a_rare_word_counts_for_more_than_common_ones():
    for number in range(12):
        make_game(f"Common {number}", description="A world at war.", imported_popularity=99)
    make_game("Rare", description="Hold the trench in a war.")
    make_game("Chance", description="Dig a trench.")
    assert found("trench world war") == ["Rare"]


def test_a_common_word_is_corrected_only_if_no_game_is_about_it(games, folder):
    make_game("End Layer")
    assert found("lawyer") == ["End Layer"]
    index_games("--model", folder)
    assert found("lawyer") == ["Objection"]
    assert found("end lawyer") == found("layre") == found("player") == ["End Layer"]


def test_titles_come_first_and_the_page_says_what_the_rest_are(games, folder, client):
    make_game("Old Farm Tales", description="Ghost stories.")
    make_game("Sheaves", description="Bring in the harvest.")
    Game.objects.filter(pk=games[0].pk).update(fame=900)
    index_games("--model", folder)
    assert found("farm") == ["Old Farm Tales", "Mossvale", "Sheaves"]
    assert found("old farm tales") == ["Old Farm Tales"]
    assertContains(client.get("/?q=farm"), "Titles that match come first")
    assertContains(client.get("/?q=lawyer"), "No title matches “lawyer”")
    assertContains(client.get("/search/suggestions?q=lawyer"), "Objection")
    assertNotContains(client.get("/?q=mossvale"), "what they are about")


def test_a_word_that_games_are_about_is_not_taken_for_a_typo():
    make_game("Cody")
    make_game("One", description="Cozy.")
    assert found("cozy") == ["Cody"]
    for title in ("Two", "Three"):
        make_game(title, description="Cozy.")
    assert found("cozy") == ["One", "Two", "Three"]


def test_filters_orders_and_pages_reach_past_the_ranked_matches(monkeypatch):
    monkeypatch.setattr(wording, "RANKED", 2)
    for number, title in enumerate("EDCBA"):
        platform = "Wii" if title == "A" else "PC"
        popularity = 10 ** (6 - number)
        make_game(title, [], [platform], tags=["Sea Pirates"], imported_popularity=popularity)
    for query in ("pirates", "sea pirates"):
        assert found(query) == list("EDCBA")
        assert found(query, "sort=name") == list("ABCDE")
        assert found(query, "platform=wii") == ["A"]
    assert Api().get("/games?q=pirates&limit=2&page=2")["games"][0]["title"] == "C"


def test_games_that_lack_a_word_are_added_only_while_few_have_all(monkeypatch):
    for title in "AB":
        make_game(title, description="Pirates sail the sea.")
    make_game("C", description="Pirates sail.")
    assert found("pirates sail sea") == list("ABC")
    monkeypatch.setattr(wording, "RANKED", 2)
    assert found("pirates sail sea") == list("AB")


def test_a_description_is_not_tried_as_each_kind_of_misspelt_title(games):
    with CaptureQueriesContext(connection) as queries:
        assert found("submarine steering waters") == ["Deep Blue"]
    assert sum("search_terms" in each["sql"].partition("WHERE")[2] for each in queries) == 2


@pytest.mark.parametrize("query", ["lawyer", "attorney"], ids=["by meaning", "by words"])
def test_hidden_games_stay_hidden(folder, query, member, member_client, client):
    for title, fields in [
        ("Shown", {}),
        ("Gone", {"status": "archived"}),
        ("Draft", {"status": "draft"}),
        ("Racy", {"is_adult": True}),
    ]:
        make_game(title, ["RPG"], description="An attorney.", **fields)
    index_games("--model", folder)
    assert found(query) == found(query, "adult=1") == ["Shown"]
    assertContains(client.get(f"/?q={query}&genre=puzzle"), "Drop Puzzle")
    assert Api().get(f"/games/{Game.objects.get(title='Shown').pk}")["similar"] == []
    member.shows_adult_games = True
    member.save()
    assertContains(member_client.get(f"/?q={query}&adult=1"), "Racy")


def test_gibberish_finds_nothing_however_close_its_vector_is(games, folder):
    index_games("--model", folder)
    assert (found("ocean"), found("oceanzz")) == (["Deep Blue"], [])


def test_the_worker_follows_edits_new_games_and_deletions(games, folder):
    assert "embedded: 3. Unchanged: 0." in index_games("--model", folder)
    assert found("lawyer") == ["Objection"]
    describe(games[0], "A trial.")
    curating.delete_games([games[1].pk])
    make_game("Gavel", description="An attorney at a trial.")
    curating.edit_games([games[2].pk], {"badge": "new"})
    untouched = Meaning.objects.get(game_id=games[2].pk).pk
    for _ in range(2):
        jobs.embed_if_due()
    assert DBTaskResult.objects.count() == 1
    jobs.embed_changed_games.call()
    assert (found("lawyer"), found("harvest")) == (["Gavel", "Mossvale"], [])
    assert Meaning.objects.get(game_id=games[2].pk).pk == untouched
    assert not MeaningToCheck.objects.exists()
    assert "embedded: 0. Unchanged: 3." in index_games()
    with services.editing_genres():
        Genre.objects.filter(name="Simulation").update(name="Ocean Life")
    assert [each.pk for each in MeaningToCheck.objects.all()] == [games[0].pk]


def test_an_edit_during_embedding_is_not_lost(games, folder, monkeypatch):
    index_games("--model", folder)
    describe(games[0], "A trial.")
    as_text = indexing.as_text
    with monkeypatch.context() as patch:
        patch.setattr(
            indexing, "as_text", lambda v: describe(games[0], "A submarine.") or as_text(v)
        )
        jobs.embed_changed_games.call()
    assert found("lawyer") == ["Objection"]
    jobs.embed_changed_games.call()
    assert set(found("ocean")) == {"Mossvale", "Deep Blue"}


def test_another_model_embeds_everything_again(games, folder):
    index_games("--model", folder)
    assert "embedded: 3." in index_games("--model", with_files(folder, "other weights"))
    assert found("lawyer") == ["Objection"]


def test_a_restored_site_searches_by_words_until_it_has_the_model_again(games, folder):
    index_games("--model", folder)
    shutil.rmtree(model_files.folder_of(""))
    describe(games[0], "A trial.")
    jobs.embed_if_due()
    assert (found("lawyer"), found("attorney")) == ([], ["Objection"])
    assert (shop.search().state, DBTaskResult.objects.count()) == (State.FAILED, 0)
    assert "embedded: 1. Unchanged: 2." in index_games("--model", folder)
    assert shop.search().state == State.PASSED


def test_similar_games_go_by_the_vectors_too(games, folder):
    make_game("Best", ["Simulation"], description="Run an airport.", imported_score=9)
    make_game("Sheaves", ["RPG"], description="Bring in the harvest.")
    make_game("Farm, a Mere Title")
    index_games("--model", folder)
    similar = Api().get(f"/games/{games[0].pk}")["similar"]
    assert [(each["title"], each["reason"]) for each in similar] == [
        ("Sheaves", "A similar theme"),
        ("Best", "Also Simulation"),
    ]


def test_without_the_runtime_the_command_says_so_and_search_goes_by_words(
    games, folder, monkeypatch
):
    index_games("--model", folder)
    monkeypatch.setattr(model_files, "has_runtime", lambda: False)
    with pytest.raises(CommandError, match="extra `meaning`, which is not installed"):
        index_games()
    describe(games[0], "A trial.")
    jobs.embed_if_due()
    assert (found("lawyer"), found("attorney")) == ([], ["Objection"])
    assert (shop.search().state, DBTaskResult.objects.count()) == (State.FAILED, 0)


@pytest.mark.parametrize(
    ("system", "machine", "version", "has_wheel"),
    [
        ("linux", "x86_64", "#1 SMP Debian 6.1.55-1", True),
        ("linux", "aarch64", "#1 SMP", True),
        ("linux", "armv7l", "#1 SMP", False),
        ("win32", "AMD64", "10.0.22631", True),
        ("darwin", "arm64", "Darwin Kernel Version 23.0.0: Fri Sep 15", True),
        ("darwin", "arm64", "Darwin Kernel Version 22.6.0: Wed Jul  5", False),
        ("darwin", "x86_64", "Darwin Kernel Version 24.1.0: Thu Oct 10", False),
    ],
)
def test_the_runtime_is_required_only_where_it_has_a_wheel(system, machine, version, has_wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extra = map(Requirement, project["optional-dependencies"]["meaning"])
    markers = [each.marker for each in extra if "onnx" in each.name]
    computer = {"sys_platform": system, "platform_machine": machine, "platform_version": version}
    assert any(marker.evaluate(computer) for marker in markers) == has_wheel


def test_all_that_a_plain_install_has_wheels_of_has_one_for_musl():
    locked = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    packages, needed = {each["name"]: each for each in locked}, ["crosshoc"]
    for name in needed:
        package = packages[name]
        extras = {} if name == "crosshoc" else package.get("optional-dependencies", {})
        wanted = chain(package.get("dependencies", []), *extras.values())
        needed += {each["name"] for each in wanted} - set(needed)
    wheels = {name: str(packages[name].get("wheels")) for name in needed[1:]}
    assert "numpy" in wheels
    assert [n for n, urls in wheels.items() if "manylinux" in urls and not MUSL.search(urls)] == []


def test_a_folder_without_a_model_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(model_files, "has_runtime", lambda: True)
    with pytest.raises(CommandError, match=r"has no model_quantized\.onnx"):
        index_games("--model", tmp_path / "nowhere")
    with pytest.raises(CommandError, match="not a model that can be run"):
        index_games("--model", with_files(tmp_path / "junk"))
    assert not list(model_files.folder_of("").iterdir())


@pytest.mark.slow
def test_the_real_model_is_fetched_and_knows_what_games_are_about(games, clock):
    assert "Fetching" in index_games()
    assert "Fetching" not in index_games()
    assert found("cozy agriculture") == ["Mossvale"]
    assert found("courtroom lawyer drama") == ["Objection"]
    make_game("End Layer")
    assert (found("lawyer"), found("layre")) == (["Objection"], ["End Layer"])
    assert found("xqzv wprt") == found("dishwasher warranty") == []


def test_a_group_has_one_card_and_an_edition_that_is_named_keeps_it():
    game = make_game("Mossvale", description="A farm in winter.")
    add_on = make_game("Mossvale: Winter Nights", description="The farm by night.")
    make_game("Sleet", description="A long winter.")
    Game.objects.filter(pk=add_on.pk).update(parent=game, kind="add-on", fame=900)
    services.catalog_changed([game.pk, add_on.pk])
    assert found("farm") == found("farm", "price_max=999") == ["Mossvale"]
    assert found("winter") == ["Mossvale: Winter Nights", "Sleet"]


def test_a_group_that_is_found_by_meaning_has_one_card(folder, client):
    game = make_game("Objection", ["Puzzle"], ["PC"], description="An attorney.")
    port = make_game("Objection HD", ["Puzzle"], ["Wii"], description="An attorney at a trial.")
    plain = make_game("Gavel", ["Action"], ["PC"], description="A quiet farm.")
    add_ons = [make_game(f"Gavel: Case {n}", description="A trial.") for n in ("One", "Two")]
    Game.objects.filter(pk=port.pk).update(parent=game, kind="edition", fame=900)
    Game.objects.filter(pk__in=[each.pk for each in add_ons]).update(parent=plain, kind="add-on")
    services.catalog_changed(list(Game.objects.values_list("pk", flat=True)))
    index_games("--model", folder)
    assert found("lawyer") == ["Objection", "Gavel: Case One"]
    assert found("lawyer", "sort=name") == ["Gavel: Case One", "Objection"]
    assert found("lawyer", "platform=wii") == ["Objection HD"]
    assertNotContains(client.get("/search/suggestions?q=lawyer"), "Objection HD")
    make_game("Verdict", ["Puzzle"])
    assert [each["title"] for each in Api().get(f"/games/{game.pk}")["similar"]] == ["Verdict"]
