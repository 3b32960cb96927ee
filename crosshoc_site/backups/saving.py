import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from crosshoc_site.backups import FORMAT, MANIFEST, SECRET_KEY, UPLOADS, tables


def save(target: Path) -> dict[str, Any]:
    """Return the manifest. The file appears only once it is whole, and only its owner reads it."""
    with NamedTemporaryFile(dir=target.parent, delete=False) as draft:
        try:
            with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
                manifest = _fill(archive)
            draft.close()
            Path(draft.name).replace(target)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return manifest


def _fill(archive: ZipFile) -> dict[str, Any]:
    manifest = {
        "format": FORMAT,
        "release": version("crosshoc"),
        "made_at": timezone.now().isoformat(),
        "migrations": MigrationLoader(None).graph.leaf_nodes(),
        "tables": _add_tables(archive),
        # After the rows, so that every picture which they name is there already.
        "uploads": _add_uploads(archive),
    }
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


def _add_tables(archive: ZipFile) -> dict[str, Any]:
    added = {}
    with _one_moment():
        for table, model in tables.tables_of(apps).items():
            with archive.open(tables.entry_for(table), "w", force_zip64=True) as entry:
                rows = tables.write_rows(model, entry)
            added[table] = {"rows": rows, "last_id": tables.last_id(model)}
    return added


def _add_uploads(archive: ZipFile) -> int:
    count = 0
    for path in filter(Path.is_file, Path(settings.MEDIA_ROOT).rglob("*")):
        # Its owner may have replaced it just now.
        with suppress(FileNotFoundError):
            archive.write(path, UPLOADS + path.relative_to(settings.MEDIA_ROOT).as_posix())
            count += 1
    return count
