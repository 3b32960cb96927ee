"""Made everything in ../released/. That data is never made again: a new release gets its own.

    git worktree add ../released fbccc78 && make -C ../released install
    ../released/.venv/bin/python tests/promises/making/make.py postgres://localhost/EMPTY_DATABASE

It needs `pg_dump`. All that it imports, `tests` included, is the released commit's.
"""

import gzip
import json
import os
import re
import runpy
import shutil
import sqlite3
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import django
import time_machine

PROMISES = Path(__file__).resolve().parents[1]
RELEASED = PROMISES / "released"
SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "crosshoc_site.settings",
    "CROSSHOC_SITE_URL": "http://games.example.test",
    "CROSSHOC_TEST_PAYMENTS": "on",
    "CROSSHOC_RATE_LIMITS": "off",
    "no_proxy": "127.0.0.1",
}
# `restore` would make the tables by migrations, and a first start makes them from the models.
COPYING_ROWS = """
import json, zipfile
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from crosshoc_site.backups import restoring, tables
models, archive = tables.tables_of(apps), zipfile.ZipFile({!r})
with transaction.atomic():
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(models)))
    for table, facts in json.loads(archive.read("manifest.json"))["tables"].items():
        restoring._load_table(archive, models[table], facts)
"""


def crosshoc(*arguments, **environment):
    command = [sys.executable, "-m", "crosshoc_site", *arguments]
    subprocess.run(command, env=os.environ | environment, check=True)


def keep(name, data):
    (RELEASED / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))


def make_site(folder):
    from django.core.management import call_command
    from django.test.utils import override_settings
    from furnishing import furnish
    from recording import what_users_saw

    noon = datetime(2026, 11, 18, 12, 0, 0, 123456, tzinfo=UTC)
    with time_machine.travel(noon, tick=False) as clock, override_settings(ALLOWED_HOSTS=["*"]):
        world = SimpleNamespace(clock=clock, folder=folder)
        furnish(world)
        seen = what_users_saw(world) | {"at": datetime.now(UTC).isoformat()}
        keep("seen.json", json.dumps(seen, indent=1).encode())
        call_command("backup", RELEASED / "backup.zip")
        for kind in ("csv", "xlsx", "json", "jsonl"):
            call_command("export_games", RELEASED / f"games.{kind}")


def keep_databases(folder, postgres_url):
    sqlite3.connect(folder / "crosshoc.sqlite3").execute("VACUUM INTO ?", [str(folder / "copy")])
    keep("crosshoc.sqlite3", (folder / "copy").read_bytes())
    copying = COPYING_ROWS.format(str(RELEASED / "backup.zip"))
    crosshoc("shell", "-v0", "-c", copying, DATABASE_URL=postgres_url)
    flags = ["--no-owner", "--no-privileges", "--rows-per-insert=1000"]
    dump = subprocess.check_output(["pg_dump", *flags, postgres_url])
    # Comments name this server, and only psql knows the lines with a backslash.
    keep("postgresql.sql", re.sub(rb"(?m)^(--|\\).*\n", b"", dump))


def keep_interfaces():
    from django.conf import settings
    from django.test import Client

    document = Client(SERVER_NAME="localhost").get("/api/openapi.json").json()
    keep("openapi.json", json.dumps(document, indent=1).encode())
    shutil.copy(settings.ASSETS_DIR / "docs/example_bot.py", RELEASED)
    fingerprints = runpy.run_path(PROMISES / "fingerprints.py")["of_migrations"]()
    (RELEASED / "migrations.json").write_text(json.dumps(fingerprints, indent=1) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ.update(SETTINGS, CROSSHOC_DATA_DIR=scratch)
        crosshoc("clearsessions")
        crosshoc("collectstatic", "--noinput", "-v0")
        django.setup()
        make_site(Path(scratch))
        keep_databases(Path(scratch), sys.argv[1])
        keep_interfaces()
