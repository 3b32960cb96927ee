import shutil
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from tests.install.test_upgrading import FIRST_SCHEMA
from tests.servers import Site, new_site

SETTINGS = {"CROSSHOC_DEBUG": "on", "CROSSHOC_TEST_PAYMENTS": "on"}
FURNISHING = """
import time_machine
from django.test.utils import setup_test_environment
setup_test_environment()
from crosshoc_site.accounts import tokens
from tests.factories import make_game
from tests.world import furnish
with time_machine.travel("2026-11-18 12:00:00.123456Z", tick=False) as clock:
    world = furnish(clock)
make_game("Gone").delete()
print(tokens.issue(world.member), world.battle.id, world.member.avatar.url)
"""
DESCRIBING = """
import json
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    rows = model._base_manager.values_list()
    as_text = lambda v: bytes(v).hex() if isinstance(v, bytes | memoryview) else str(v)
    print(model._meta.label, sorted(json.dumps(r, default=as_text, sort_keys=True) for r in rows))
"""


def said(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def files_of(site):
    uploads = site.folder / "data/uploads"
    return {p.relative_to(uploads): p.read_bytes() for p in uploads.rglob("*") if p.is_file()}


@contextmanager
def site_in(folder, **environment):
    folder.mkdir()
    with new_site(folder, **SETTINGS, **environment) as site:
        yield site


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """On SQLite always, so that the run on PostgreSQL tests moving there."""
    root = {"PYTHONPATH": str(Path.cwd()), "DATABASE_URL": "", "REDIS_URL": ""}
    site = Site(tmp_path_factory.mktemp("original"), SETTINGS | root)
    said(site.run("clearsessions"))
    site.token, site.game_id, site.picture = said(site.python(FURNISHING)).split()
    site.backup = site.folder / "site.zip"
    assert "1 uploaded files" in said(site.run("backup", site.backup))
    return site


def test_a_site_comes_back_whole_and_again_from_there(original, tmp_path):
    rows = said(original.python(DESCRIBING)).splitlines()
    with site_in(tmp_path / "moved") as moved, site_in(tmp_path / "again") as again:
        said(moved.run("restore", original.backup))
        said(moved.run("backup", tmp_path / "moved.zip"))
        said(again.run("restore", tmp_path / "moved.zip"))
        for site in (moved, again):
            assert said(site.python(DESCRIBING)).splitlines() == rows
            assert files_of(site) == files_of(original)
        said(again.run("verify_game", original.game_id))
        adding = "from catalog.models import Game; print(Game.objects.create(title='New').pk)"
        assert said(again.python(adding)) == "5\n"
        signed_in = {"Authorization": f"Bearer {original.token}"}
        with again.serve() as server:
            for path in ("/api/deck", original.picture):
                assert httpx.get(
                    server.url + path, headers=signed_in, trust_env=False, timeout=30
                ).is_success
            said(again.run("backup", tmp_path / "while-serving.zip"))
        assert "never overwrites" in again.run("restore", original.backup).stderr


def test_only_its_owner_can_read_a_backup(original):
    assert original.backup.stat().st_mode & 0o077 == 0


def rewritten(backup, target, name, change):
    with ZipFile(backup) as old, ZipFile(target, "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return target


def test_a_bad_backup_is_refused_in_one_line_and_leaves_room_for_a_good_one(original, tmp_path):
    backup, cut = original.backup, shutil.copy(original.backup, tmp_path / "cut.zip")
    cut.write_bytes(cut.read_bytes()[:-999])
    later = rewritten(
        backup, tmp_path / "later.zip", "manifest.json", lambda m: m.replace(b'"0001', b'"9001')
    )
    short = rewritten(
        backup, tmp_path / "short.zip", "tables/matches_move.jsonl", lambda t: t.splitlines()[0]
    )
    advice = {cut: "not a whole", later: "later release", short: "missing", "no.zip": "No such"}
    with site_in(tmp_path / "site") as site:
        for file, words in advice.items():
            refused = site.run("restore", file)
            assert (refused.returncode, refused.stderr.count("\n")) == (1, 1), refused.stderr
            assert words in refused.stderr
        said(site.run("restore", backup))


def test_a_restore_never_replaces_the_key_of_another_site(original, tmp_path):
    with site_in(tmp_path / "site") as site:
        (tmp_path / "site/data/static").mkdir(parents=True)
        (key := tmp_path / "site/data/secret-key").write_text("in use")
        assert "CROSSHOC_DATA_DIR" in site.run("restore", original.backup).stderr
        assert key.read_text() == "in use"


OLDER_BACKUP = """
import json, zipfile
from crosshoc_site.backups import tables
with zipfile.ZipFile("old.zip", "w") as archive:
    manifest = {"format": 1, "made_at": "", "uploads": 0, "migrations": targets, "tables": {}}
    for table, each in tables.tables_of(model.__self__).items():
        with archive.open(tables.entry_for(table), "w") as entry:
            counted = {"rows": tables.write_rows(each, entry), "last_id": tables.last_id(each)}
        manifest["tables"][table] = counted
    archive.writestr("secret-key", "old")
    archive.writestr("manifest.json", json.dumps(manifest))
"""


def test_a_backup_of_older_tables_is_migrated(tmp_path):
    with site_in(tmp_path / "old") as old, site_in(tmp_path / "new") as new:
        said(old.python(FIRST_SCHEMA + OLDER_BACKUP))
        said(new.run("restore", old.folder / "old.zip"))
        assert "early" in said(new.run("verify_game", "0" * 32))
