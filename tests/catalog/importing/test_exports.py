import csv
import errno
import json
from datetime import date
from decimal import Decimal
from io import BytesIO, StringIO

import pytest
from django.core.management import CommandError, call_command
from openpyxl import load_workbook

from catalog import derived
from catalog.exporting import export_games
from catalog.importing import undoing
from catalog.models import Game, Genre, ImportJob, Platform
from catalog.refreshing import refresh_many
from tests.factories import make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

FORMULAS = ["=1+1", "+Plus", "-Minus", "@At"]
TITLES = [
    *FORMULAS,
    "'=Quoted",
    "N/A",
    "#N/A",
    "Total",
    "<b>Bold</b> &amp;  co",
    "007",
    "1e5",
    "TRUE",
    '["a"]',
    "Ã©",
]
TITLES += ["東方", "_x0041_", "Twin", "Twin"]
KINDS = ["csv", "xlsx", "json", "jsonl"]


def exported(kind):
    export_games(Game.objects.all(), kind, file := BytesIO())
    return file.getvalue()


def everything():
    fields = [f.name for f in Game._meta.concrete_fields if f.editable and f.name != "id"]
    return [
        [getattr(game, name) for name in [*fields, "uid", "is_sample", "search_terms", "rating"]]
        + [
            [str(each) for each in rows.all()]
            for rows in (game.genre_links, game.platforms, game.developers, game.tags)
        ]
        + [list(game.screenshots.values_list("url", "scene"))]
        for game in Game.objects.order_by("id")
    ]


@pytest.fixture
def catalog(db, clock):
    Genre.objects.create(name="Horror", slug="horror")
    for title in TITLES:
        make_game(title)
    for precision in ("day", "month", "quarter", "year"):
        make_game(
            precision, released_on=date(2024, 1, 1), release_precision=precision, imported_score=2
        )
    make_game("Hentai, but for anyone", status="archived", is_sample=True, featured_position=0)
    full = make_game(
        "Full",
        ["Strategy", "Horror", "Action"],
        ["PC"],
        ["Brine, Salt & Co", "Fern"],
        ["RPG", "a|b", "None"],
        other_names="One, Two\nThree",
        tagline="- A dash",
        description='One line\nand "another".\n\n<p>Not HTML</p>\x07',
        status="draft",
        badge="editors-pick",
        featured_position=2,
        is_adult=True,
        is_unreleased=True,
        publisher="Us; Them",
        age_rating="7",
        players="1-4",
        cover_url="https://example.org/a,b.jpg",
        scene="road-2",
        imported_score=Decimal("4.25"),
        imported_popularity=1200,
    )
    full.screenshots.create(url="https://example.org/1,2.jpg", position=1)
    full.screenshots.create(scene="road-3", position=0)


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_changes_nothing_here_and_gives_the_same_games_elsewhere(catalog, load, kind):
    before, data = everything(), exported(kind)
    report = load(data)
    assert (report.unchanged, report.problems, report.warnings) == (len(before), [], [])

    Game.objects.all().delete()
    Genre.objects.filter(name="Horror").delete()
    assert load(data, source="elsewhere").problems == []
    assert everything() == before
    assert load(data).unchanged == len(before)


def test_what_an_import_derives_is_what_an_edit_would(catalog, load):
    data = exported("json")
    Game.objects.all().delete()
    load(data)
    load("title,platform,developer,tags,genre\nTotal,Wii,Moss,Dark,Indie\n")
    imported = list(Game.objects.order_by("id").values(*derived.FIELDS))
    assert len(imported) >= len(TITLES)
    refresh_many(list(Game.objects.values_list("pk", flat=True)))
    assert list(Game.objects.order_by("id").values(*derived.FIELDS)) == imported


def test_no_cell_is_a_formula(catalog):
    rows = list(csv.reader(StringIO(exported("csv").decode("utf-8-sig"))))
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]
    titles = load_workbook(BytesIO(exported("xlsx"))).active["A"][1:5]
    assert [(cell.value, cell.data_type) for cell in titles] == [(title, "s") for title in FORMULAS]


def test_a_description_too_long_for_a_cell_is_not_cut_by_the_round_trip(load):
    make_game(description=(description := "word 🎲 " * 8000 + "end"))
    make_game("Short", description="Brief")
    data = exported("xlsx")
    assert load(data).unchanged == 2
    Game.objects.all().delete()
    load(data)
    assert [game.description for game in Game.objects.order_by("id")] == [description, "Brief"]


def test_an_edited_export_replaces_lists_and_empties_fields_and_that_can_be_undone(db, run):
    make_game("Moss", ["Action", "RPG"], ["PC", "Wii"], ["Fern"], tagline="Green", is_adult=True)
    Game.objects.get().screenshots.create(url="https://example.org/old.jpg")
    before = everything()
    [record] = json.loads(exported("json"))
    record |= {"genres": ["Casual", "Action"], "platforms": ["Wii"], "developers": []}
    record["screenshots"] = ["https://example.org/new.jpg"]
    run(json.dumps([record | {"tagline": "", "adult": False, "release_date": "someday"}]))
    game = Game.objects.get()
    assert [link.genre.name for link in game.genre_links.all()] == ["Casual", "Action"]
    assert [platform.name for platform in game.platforms.all()] == ["Wii"]
    assert (game.credits, game.tagline, game.is_adult, game.price_cents / 100) == (
        "",
        "",
        False,
        12,
    )
    assert [shot.url for shot in game.screenshots.all()] == record["screenshots"]
    undoing.undo(ImportJob.objects.get(), lambda *_: None)
    assert everything() == before


def test_a_column_that_an_export_has_lost_changes_nothing(load):
    game = make_game("Moss", ["Action"], ["PC"], tagline="Green")
    assert load(f"title,crosshoc_id\nMoss,{game.uid}\n").unchanged == 1


def test_labels_that_staff_renamed_are_not_doubled_by_an_export(load):
    make_game("Moss", ["Action"], ["PC"])
    Platform.objects.update(name="Windows")
    Genre.objects.filter(name="Action").update(name="Thrills")
    assert load(exported("csv")).unchanged == 1


def test_an_edited_export_corrects_all_but_what_staff_edited_here(load):
    make_game("Mos", publisher="Ours", edited_fields=["publisher"], released_on=date(2001, 1, 1))
    edited = (
        exported("csv")
        .replace(b"Mos,", b"Moss,")
        .replace(b"Ours", b"Theirs")
        .replace(b"2001", b"2011")
    )
    report = load(edited)
    assert Game.objects.values_list("title", "publisher", "released_on__year").get() == (
        "Moss",
        "Ours",
        2011,
    )
    assert report.warnings == ["Staff's edits stay where the file differs: publisher (1)."]


def test_the_command_and_the_admin_write_the_same_file(curator_client, tmp_path):
    game = make_game()
    call_command("export_games", tmp_path / "games.CSV", stdout=StringIO())
    download = curator_client.post(
        "/admin/catalog/game/", {"action": "export_csv", "_selected_action": game.pk}
    )
    assert download.getvalue() == (tmp_path / "games.CSV").read_bytes() == exported("csv")


@pytest.mark.parametrize(
    ("name", "reason"), [("games.txt", "add --format"), ("no/games.csv", "Cannot write")]
)
def test_an_export_that_cannot_be_made_says_why(tmp_path, name, reason):
    with pytest.raises(CommandError, match=reason):
        call_command("export_games", tmp_path / name)


def test_an_export_that_fills_the_disk_leaves_the_earlier_one(db, tmp_path, monkeypatch):
    def fill(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (earlier := tmp_path / "games.csv").write_text("Earlier")
    monkeypatch.setattr("os.fsync", fill)
    with pytest.raises(CommandError, match="No space"):
        call_command("export_games", earlier)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["Earlier"]
