"""Which file may correct a game, and which games stay out."""

import pytest

from catalog import curating
from catalog.models import Game, ImportJob

HEADER = "title,description,score\n"
FIRST = f"{HEADER}Moss,Green,8\nFern,Tall,7\nReed,Thin,6\n"


def stored():
    return {game.title: (game.description, game.imported_score) for game in Game.objects.all()}


@pytest.mark.parametrize(
    "other",
    [
        "Moss,Theirs,9\nOak,Old,9\n",
        "Moss,Theirs,8\nFern,Too,7\nReed,Also,6\nOak,Old,9\n",
        "Moss,Theirs,9\nFern,Too,9\nReed,Also,9\nOak,Old,9\n",
    ],
)
def test_another_list_of_the_same_name_overwrites_nothing(run, other):
    run(FIRST)
    before = stored()
    assert "give 'games' as its source" in run(HEADER + other)
    assert stored() == before | {"Oak": ("Old", 9)}
    run(HEADER + other.replace("Old", "Older"))
    run(FIRST.replace("Tall", "Taller"))
    assert stored() == before | {"Oak": ("Older", 9), "Fern": ("Taller", 7)}
    run(HEADER + other, "--source", "games")
    assert stored()["Moss"][0] == "Theirs"


@pytest.mark.parametrize(
    "version",
    [FIRST.replace("Green,8", "Lush,9") + "Oak,Old,9\n", f"{HEADER}Moss,Lush,9\nFern,Tall,7\n"],
)
def test_a_new_version_corrects_its_games_with_no_record_of_the_last(run, version):
    run(FIRST)
    ImportJob.objects.all().delete()
    assert "as its source" not in run(version)
    assert stored()["Moss"] == ("Lush", 9)


def test_a_version_may_move_all_its_covers(run):
    text = "appid,title,cover\n7,Moss,https://old.example/7\n30,Fern,https://old.example/30\n"
    run(text)
    assert "2 updated" in run(text.replace("old.", "new."))


def test_a_long_list_is_no_version_of_a_short_one(run):
    run("title,description\nMoss,Green\n")
    run("title,description\nMoss,Theirs\nFern,Tall\nReed,Thin\n")
    assert stored()["Moss"] == ("Green", None)


def test_another_list_with_the_same_ids_gets_a_source_of_its_own(run):
    run("id,title\n7,Moss\n30,Fern\n")
    assert "2 games added" in run("id,title\n7,Quartz\n30,Basalt\n")
    assert "1 games added, 0 updated, 2 unchanged" in run("id,title\n7,Quartz\n30,Basalt\n9,Tuff\n")
    assert Game.objects.get(title="Tuff").imported_from == "games-list-2"


def test_the_same_file_with_its_scale_named_corrects_its_scores(run):
    run(text := "title,rating\nMoss,4\nFern,3\nReed,2\n")
    run(text, "--user-scale", "10")
    assert stored()["Moss"] == ("", 4)


def test_a_deleted_game_stays_out_until_it_is_asked_for(run):
    run(text := "title,year\nMoss,2001\nFern,2001\nReed,2001\n")
    curating.edit_games([Game.objects.get(title="Fern").pk], {"title": "Bracken"})
    curating.delete_games(list(Game.objects.exclude(title="Reed").values_list("pk", flat=True)))
    assert "Line 3: staff have deleted 'Fern'" in run(text)
    run("title,year,platform\nMOSS,2002,Wii\nMoss,2019,PC\n", name="other.csv")
    assert sorted(map(str, Game.objects.all())) == ["Moss (2019)", "Reed (2001)"]
    assert "2 games added" in run(text, "--restore-deleted")
