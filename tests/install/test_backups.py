"""Backups by today's code, and refusals. tests/promises/ serves a site from a restored backup."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import psycopg
import pytest

from tests.promises import release
from tests.promises.release import BACKUP, said
from tests.promises.rows import tables_in
from tests.servers import Site, empty_site, new_site

pytestmark = pytest.mark.slow

DESCRIBING = """
import json
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    rows = model._base_manager.values_list()
    as_text = lambda v: bytes(v).hex() if isinstance(v, bytes | memoryview) else str(v)
    print(model._meta.label, sorted(json.dumps(r, default=as_text, sort_keys=True) for r in rows))
print([unit.text for unit in apps.get_model("deck.Unit").objects.all()])
"""
STOCKING = """
from tests.factories import attach, make_game, stock
stock(game := make_game(), "A-KEY")
attach(game, b"An installer")
"""
BACKING_UP = """
import io
from django.core.management import call_command
call_command("backup", "site.zip", stdout=io.StringIO())
"""


def back_up(site, first=""):
    """Return every row, as read without the backup's own code."""
    return said(site.run("shell", "-v0", "-c", first + BACKING_UP + DESCRIBING)).splitlines()


def files_of(site):
    paths = [site.data / "secret-key", *filter(Path.is_file, (site.data / "uploads").rglob("*"))]
    return {path.relative_to(site.data): path.read_bytes() for path in paths}


def last_backup(site):
    return json.loads((site.data / "last-backup.json").read_text())


def contents_of(backup):
    """Parsed, since neither a table's columns nor the keys in a JSON column have one order."""
    with ZipFile(backup) as archive:
        tables = json.loads(archive.read("manifest.json"))["tables"]
        for name, rows in tables_in(backup).items():
            tables[name]["rows"] = sorted(json.dumps(row, sort_keys=True) for row in rows)
        return tables, sorted(archive.namelist())


def writing_to(site):
    """A connection in the middle of a write, as a server's may be at any moment."""
    url = site.environment.get("DATABASE_URL")
    connection = psycopg.connect(url) if url else sqlite3.connect(site.database_name)
    connection.execute("DELETE FROM django_session")
    return closing(connection)


def spoiled(target, migration):
    """Members and tokens, one of them lost. More tables would take seconds to make."""
    tables = ["accounts_user", "accounts_apitoken"]
    with ZipFile(BACKUP) as whole, ZipFile(target, "w") as archive:
        manifest = json.loads(whole.read("manifest.json"))
        manifest["migrations"] = [["accounts", migration]]
        manifest["tables"] = {name: manifest["tables"][name] for name in tables}
        manifest["tables"]["accounts_apitoken"]["rows"] += 1
        archive.writestr("manifest.json", json.dumps(manifest))
        for entry in ["secret-key", *(f"tables/{name}.jsonl" for name in tables)]:
            archive.writestr(entry, whole.read(entry))
    return target


@pytest.mark.both_databases
def test_a_bad_backup_is_refused_in_one_line_and_leaves_the_database_empty(tmp_path):
    (cut := tmp_path / "cut.zip").write_bytes(BACKUP.read_bytes()[:-999])
    later = spoiled(tmp_path / "later.zip", "9001_later")
    short = spoiled(tmp_path / "short.zip", "0004_revocations")
    # The first gets as far as making tables. Were any left, the next would be refused for that.
    advice = {short: "missing", cut: "not a whole", later: "later release", "no.zip": "No such"}
    with empty_site(tmp_path) as site:
        for file, words in advice.items():
            refused = site.run("restore", file)
            assert (refused.returncode, refused.stderr.count("\n")) == (1, 1), refused.stderr
            assert words in refused.stderr


def test_a_site_comes_back_whole_and_backs_up_the_same(tmp_path_factory):
    # On SQLite always, so that the run on PostgreSQL tests moving there.
    original = Site(tmp_path_factory.mktemp("original"), {"DATABASE_URL": "", "REDIS_URL": ""})
    release.put_in_place(original)
    rows, backup = back_up(original, STOCKING), original.folder / "site.zip"
    assert rows[-1] == "['A-KEY']"
    assert backup.stat().st_mode & 0o077 == 0, "only its owner may read it"
    with empty_site(tmp_path_factory.mktemp("moved")) as moved:
        assert f"{len(files_of(original)) - 1} uploaded files" in said(moved.run("restore", backup))
        made_at = json.loads(ZipFile(backup).read("manifest.json"))["made_at"]
        assert last_backup(moved) == {"at": made_at, "file": str(backup), "was_restored": True}
        with writing_to(moved):
            assert back_up(moved) == rows
    assert files_of(moved) == files_of(original)
    assert contents_of(moved.folder / "site.zip") == contents_of(backup)


def stored_on(site):
    """Every table's columns and rows, and every upload, as read without the site's own code."""
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as database:
            tables = database.execute("SELECT relname FROM pg_stat_user_tables").fetchall()
            read = {name: database.execute(f"TABLE {name}") for (name,) in tables}
            rows = {name: sorted(map(repr, each)) for name, each in read.items()}
    else:
        with closing(sqlite3.connect(site.database_name)) as database:
            rows = list(database.iterdump())
    return rows, files_of(site)


@pytest.mark.both_databases
def test_a_backup_of_an_earlier_release_is_that_releases_own_and_changes_nothing(tmp_path):
    with release.in_place(tmp_path) as site:
        before = stored_on(site)
        said(site.run("backup", "site.zip"))
        assert site.run("import_games", "games.csv", "--dryrun").returncode == 2
        assert stored_on(site) == before
        assert last_backup(site)["file"] == str(tmp_path / "site.zip")
    made, released = (
        ZipFile(each).read("manifest.json") for each in (tmp_path / "site.zip", BACKUP)
    )
    assert json.loads(made)["migrations"] == json.loads(released)["migrations"]
    assert contents_of(tmp_path / "site.zip") == contents_of(BACKUP)


@pytest.mark.needs_services
def test_a_dry_run_on_an_earlier_release_sees_its_games_and_changes_nothing(tmp_path):
    with release.in_place(tmp_path) as site:
        before = stored_on(site)
        report = said(site.run("import_games", release.FOLDER / "games.json", "--dry"))
        assert " 0 games added" in report
        assert stored_on(site) == before


def test_a_folder_with_no_site_is_not_backed_up(tmp_path):
    with empty_site(tmp_path) as site:
        assert "holds no site" in site.run("backup", "site.zip").stderr
    assert not list(tmp_path.glob("site.zip*"))


DRAFTING = """
import os, pathlib, sys
from crosshoc_site.foundation.files.drafts import drafting
if sys.argv[2] == "copied":
    os.O_TMPFILE = 0
for text in (b"earlier", bytes(100_000)):
    with drafting(pathlib.Path(sys.argv[1])) as draft:
        draft.write(text)
        if text != b"earlier":
            os.kill(os.getpid(), 9)
"""


@pytest.mark.parametrize("way", ["linked", "copied"])
def test_a_killed_backup_leaves_no_draft_and_the_earlier_one_whole(tmp_path, way):
    target = tmp_path / "site.zip"
    assert subprocess.call([sys.executable, "-c", DRAFTING, target, way]) == -9
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {target: "earlier"}
    assert target.stat().st_mode & 0o077 == 0


def test_a_restore_never_overwrites_tables(tmp_path):
    with new_site(tmp_path) as site:
        assert "never overwrites" in site.run("restore", BACKUP).stderr


def test_a_restore_never_replaces_the_key_of_another_site(tmp_path):
    with empty_site(tmp_path) as site:
        (site.data / "static").mkdir(parents=True)
        (key := site.data / "secret-key").write_text("in use")
        assert "CROSSHOC_DATA_DIR" in site.run("restore", BACKUP).stderr
        assert key.read_text() == "in use"
