"""The commands and flags of the released docs. test_settings.py runs `serve` and `work`."""

import json

import pytest
from django.core.management import CommandError, call_command, get_commands, load_command_class
from openpyxl import Workbook

pytestmark = pytest.mark.django_db

COMMAND_LINES = [
    "serve --host 0.0.0.0 --port 9000 --workers 2 --demo --no-tasks",
    "work --queue imports --until-empty",
    "backup site.zip",
    "restore site.zip",
    "reconcile_payments",
    "remove_demo",
    "verify_game 00000000-0000-4000-8000-000000000000",
    "createsuperuser",
    "changepassword ada",
    "check --deploy",
]


def parsed(line):
    name, *arguments = line.split()
    command = load_command_class(get_commands()[name], name)
    parser = command.create_parser("crosshoc", name)
    return parser.parse_known_args(arguments)


@pytest.mark.parametrize("line", COMMAND_LINES)
def test_a_documented_command_line_is_understood(line):
    _, not_understood = parsed(line)
    assert not_understood == []


def test_serve_has_its_defaults():
    plain = parsed("serve")
    assert plain == parsed("serve --host 127.0.0.1 --port 8000 --workers 1")
    assert plain not in (parsed("serve --demo"), parsed("serve --no-tasks"))


def test_verify_game_fails_where_no_result_follows():
    with pytest.raises(CommandError):
        call_command("verify_game", "00000000-0000-4000-8000-000000000000")


@pytest.fixture
def imported(tmp_path):
    """Import a file, and return every game of the site as `export_games` gives it."""

    def imported(content, *flags, name="list.csv"):
        (tmp_path / name).write_bytes(content)
        call_command("import_games", tmp_path / name, *flags)
        call_command("export_games", tmp_path / "all", "--format", "jsonl")
        return [json.loads(line) for line in (tmp_path / "all").read_text().splitlines()]

    return imported


DATED = b"title,released\nMoss,01/02/2024\n"
FLAGS = {
    "": (b"title\nMoss\n", "status", ["published"]),
    "--dry-run": (b"title\nMoss\n", "title", []),
    "--draft": (b"title\nMoss\n", "status", ["draft"]),
    "--map title=b --map tagline=a": (b"a,b\nGreen,Moss\n", "tagline", ["Green"]),
    "--map tagline=": (b"title,tagline\nMoss,Green\n", "tagline", [""]),
    "--no-header": (b"Title\nMoss\n", "title", ["Title", "Moss"]),
    "--encoding mac-roman": ("title\nCafé\n".encode("mac-roman"), "title", ["Café"]),
    "--day-first": (DATED, "release_date", ["2024-02-01"]),
    "--month-first": (DATED, "release_date", ["2024-01-02"]),
}


@pytest.mark.parametrize("flags", FLAGS)
def test_a_flag_of_import_games_has_its_effect(imported, flags):
    content, field, expected = FLAGS[flags]
    assert [game[field] or "" for game in imported(content, *flags.split())] == expected


def test_only_the_source_of_a_game_corrects_it_and_that_is_the_files_name(imported):
    def tagline_after(tagline, *flags, **file):
        [game] = imported(f"title,tagline\nMoss,{tagline}\n".encode(), *flags, **file)
        return game["tagline"]

    assert tagline_after("First", name="shop.csv") == "First"
    assert tagline_after("Second", name="other.csv") == "First"
    assert tagline_after("Third", "--source", "shop", name="other.csv") == "Third"


def test_sheet_picks_a_sheet(imported, tmp_path):
    book = Workbook()
    for name, titles in {"Long": ["Moss", "Fern"], "Short": ["Reed"]}.items():
        sheet = book.create_sheet(name)
        for cell in ["title", *titles]:
            sheet.append([cell])
    book.save(tmp_path / "book")
    games = imported((tmp_path / "book").read_bytes(), "--sheet", "Short")
    assert [game["title"] for game in games] == ["Reed"]


@pytest.mark.parametrize(
    ("kind", "start"), {"csv": b"title,", "xlsx": b"PK", "json": b"[", "jsonl": b"{"}.items()
)
def test_an_export_takes_its_format_from_the_ending_or_the_flag(imported, tmp_path, kind, start):
    imported(b"title\nMoss\n")
    call_command("export_games", tmp_path / f"out.{kind}")
    call_command("export_games", tmp_path / "out.txt", "--format", kind)
    for name in (f"out.{kind}", "out.txt"):
        assert (tmp_path / name).read_bytes().removeprefix(b"\xef\xbb\xbf").startswith(start)
