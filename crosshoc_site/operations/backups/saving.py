import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from shutil import copyfileobj
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.apps.registry import Apps
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from crosshoc_site.foundation.files.drafts import drafting
from crosshoc_site.foundation.files.storage import uploads
from crosshoc_site.foundation.web.refusals import WrongState
from crosshoc_site.operations.backups import FORMAT, MANIFEST, SECRET_KEY, UPLOADS, tables

NO_SITE = "This database holds no site. Check DATABASE_URL and CROSSHOC_DATA_DIR."
TOO_NEW = "A later release of Crosshoc has upgraded this database. Use that release."


def save(target: Path, *, with_uploads: bool = True) -> dict[str, Any]:
    """Return the manifest. The tables are read as they are, whichever release left them."""
    with (
        drafting(target) as draft,
        ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        return _fill(archive, with_uploads)


def _fill(archive: ZipFile, with_uploads: bool) -> dict[str, Any]:
    manifest: dict[str, Any] = {
        "format": FORMAT,
        "release": version("crosshoc"),
        "made_at": timezone.now().isoformat(),
    }
    with _one_moment():
        loader = MigrationLoader(connection)
        manifest["migrations"] = _last_applied(loader)
        manifest["tables"] = _add_tables(archive, loader.project_state(manifest["migrations"]).apps)
    # After the rows, so that every picture which they name is there already.
    manifest["uploads"] = _add_uploads(archive) if with_uploads else 0
    # Sessions, tokens and shared links are signed with it.
    archive.writestr(SECRET_KEY, settings.SECRET_KEY)
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


@contextmanager
def _one_moment() -> Iterator[None]:
    """Not `atomic`, which on SQLite takes the write lock and would stop play."""
    is_postgres = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if is_postgres else "BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _last_applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    """Each app's latest migrations, among those that the database has had."""
    applied, nodes = set(loader.applied_migrations), loader.graph.node_map
    if not applied:
        raise WrongState(NO_SITE)
    replaced = {key for migration in loader.replacements.values() for key in migration.replaces}
    if applied - nodes.keys() - replaced:
        raise WrongState(TOO_NEW)
    applied &= nodes.keys()
    earlier = {
        parent.key for key in applied for parent in nodes[key].parents if parent[0] == key[0]
    }
    return sorted(applied - earlier)


def _add_tables(archive: ZipFile, apps: Apps) -> dict[str, Any]:
    added = {}
    for table, model in tables.tables_of(apps).items():
        with archive.open(tables.entry_for(table), "w", force_zip64=True) as entry:
            rows = tables.write_rows(model, entry)
        added[table] = {"rows": rows, "last_id": tables.last_id(model)}
    return added


def _add_uploads(archive: ZipFile) -> int:
    count = 0
    for name, size in uploads().sizes():
        try:
            content = uploads().stream(name)
        except FileNotFoundError:
            # Its owner has replaced it just now.
            continue
        # Not compressed: pictures and installers are so already, and one can be gigabytes.
        facts = ZipInfo(UPLOADS + name, time.localtime()[:6])
        facts.file_size, facts.external_attr = size, 0o644 << 16
        with content, archive.open(facts, "w", force_zip64=True) as entry:
            copyfileobj(content, entry)
        count += 1
    return count
