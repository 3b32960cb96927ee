import pytest
from django.core.management import CommandError
from pytest_django.asserts import assertContains

from catalog import curating, services
from catalog.importing import jobs, undoing
from catalog.merging import merge_games
from catalog.models import Developer, Game, ImportedRow, ImportJob, Screenshot, Stage, Tag
from reviews.models import Review
from tests.factories import buy, make_game

pytestmark = pytest.mark.both_databases

FULL = (
    "title,date,genre,tags,developer,score,description,screenshots\n"
    "Moss,2001-02-03,RPG,Damp,Fern,8,Green,https://example.org/1.jpg\n"
    "Reed,2002-03-04,Puzzle,Thin,Sedge,7,Tall,\n"
)


def everything():
    rows = [Game, Game.genres.through, Game.tags.through, Screenshot, ImportedRow, Tag, Developer]
    return [list(model.objects.order_by("pk").values()) for model in rows]


def in_order():
    return list(ImportJob.objects.order_by("id"))


def undo(job):
    jobs.start_undoing(job)
    jobs.run.call(job.pk)
    job.refresh_from_db()
    assert job.stage == Stage.UNDONE
    return job.undoing


def test_undoing_leaves_the_catalog_as_it_was(run):
    run("title,year,description,genre\nMoss,2001,Old,Indie\n")
    before = everything()
    run(FULL, "--source", "games")
    assert Game.objects.get(title="Moss").description == "Green"
    outcome = undo(in_order()[1])
    assert (outcome["removed"], outcome["restored"], outcome["kept"]) == (1, 1, 0)
    assert everything() == before
    assert "1 games added, 1 updated" in run(FULL, "--source", "games")


def test_a_wrong_title_column_is_pointed_out_and_undone_in_the_admin(run, curator_client):
    run(FULL)
    before = everything()
    assert "with its titles from 'title'" in run(FULL, "--map", "title=description")
    job = in_order()[1]
    page = f"/admin/catalog/importjob/{job.pk}/"
    assertContains(curator_client.get(f"{page}change/"), "Undo this import")
    assertContains(curator_client.get(f"{page}undo/"), "Green (2001), Tall (2002)")
    assert Game.objects.count() == 4
    curator_client.post(f"{page}undo/")
    jobs.run.call(job.pk)
    assertContains(curator_client.get(f"{page}change/"), "<b>2</b>removed")
    assertContains(curator_client.get(f"{page}undo/"), "nothing to undo")
    assert everything() == before


def test_what_members_staff_or_another_list_built_on_stays(run, member):
    run("title\nLeased\nReviewed\nWished\nEdited\nListed\nUnused\n")
    games = {game.title: game for game in Game.objects.all()}
    buy(member, games["Leased"])
    Review.objects.create(user=member, game=games["Reviewed"], rating=7)
    services.set_wish(member, games["Wished"].pk, wished=True)
    curating.edit_games([games["Edited"].pk], {"badge": "new"})
    run("title\nListed\n", name="other.csv")
    promised = undoing.preview(in_order()[0])
    outcome = undo(in_order()[0])
    assert outcome["some_removed"] == promised.some_removed == ["Unused"]
    assert outcome["kept"] == promised.kept == Game.objects.count() == 5


@pytest.mark.parametrize("kept", ["Moss", "Lichen"])
def test_a_game_merged_with_an_older_one_stays(run, kept):
    make_game("Lichen", tagline="Grey")
    run("title\nMoss\n")
    ids = dict(Game.objects.values_list("title", "pk"))
    merge_games(ids.pop(kept), *ids.values())
    assert undo(in_order()[0])["removed"] == 0
    assert Game.objects.values_list("title", "tagline").get() == (kept, "Grey")


def test_a_later_edit_is_not_taken_back(run):
    game = make_game("Moss", [])
    run("title,publisher,tagline,genre\nMoss,Theirs,Green,RPG\n")
    curating.edit_games([game.pk], {"publisher": "Ours"})
    assert undo(in_order()[0])["kept"] == 1
    assert Game.objects.values_list("publisher", "tagline", "genres").get() == ("Ours", "", None)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_imports_are_undone_in_either_order(run, order):
    make_game("Moss", imported_from="games", tagline="First")
    before = everything()
    for tagline in ("Second", "Third"):
        run(f"title,tagline\nMoss,{tagline}\nFern,{tagline}\n", "--source", "games")
    for index in order:
        undo(in_order()[index])
    assert everything() == before


def test_an_interrupted_undo_is_finished_by_running_it_again(run, monkeypatch):
    def interrupt(*counts):
        raise KeyboardInterrupt

    run(FULL)
    monkeypatch.setattr(undoing, "GAMES_A_BATCH", 1)
    with pytest.raises(KeyboardInterrupt):
        undoing.undo(in_order()[0], interrupt)
    assert undo(in_order()[0])["removed"] == 1
    assert not Game.objects.exists()


def test_a_refused_file_leaves_no_record(run):
    with pytest.raises(CommandError):
        run("invoice,sum\n1,2\n")
    assert in_order() == []
