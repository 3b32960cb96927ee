import json
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from crosshoc_site.foundation.files import joining
from crosshoc_site.foundation.files.storage import uploads
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from crosshoc_site.operations.backups import FORMAT, MANIFEST, SECRET_KEY, UPLOADS, tables
from crosshoc_site.operations.upgrade import upgrade_tables

NOT_EMPTY = (
    "This database has tables already, and a restore never overwrites. "
    "Point DATABASE_URL at a new database, or for SQLite CROSSHOC_DATA_DIR at a new folder."
)
ANOTHER_SITE = (
    "Another site has been served from {folder}, and a restore would replace its secret key. "
    "Point CROSSHOC_DATA_DIR at a new folder."
)
TOO_NEW = "That backup was made by a later release of Crosshoc. Upgrade, and then restore it."
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, ValidationError)


def restore(source: Path, *, replace_site: bool) -> dict[str, Any]:
    """Return the manifest. A restore that fails leaves the database empty, as it was."""
    if connection.introspection.table_names():
        raise WrongState(NOT_EMPTY)
    try:
        with ZipFile(source) as archive:
            manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
            _check_folder(archive)
            _load(archive, manifest, replace_site)
    except DAMAGE as error:
        raise BadInput(f"{source} is not a whole Crosshoc backup ({error}).") from error
    except DatabaseError as error:
        raise BadInput(f"The database refused it: {' '.join(str(error).split())}") from error
    # Only the tables: this process still has the new folder's own secret key, which is gone now.
    upgrade_tables()
    return manifest


def _check_folder(archive: ZipFile) -> None:
    """A new folder has a key too, made a moment ago. Only one that was served from has files."""
    key = settings.DATA_DIR / SECRET_KEY
    is_in_use = settings.STATIC_ROOT.exists() and key.exists()
    if is_in_use and key.read_bytes().strip() != archive.read(SECRET_KEY):
        raise WrongState(ANOTHER_SITE.format(folder=settings.DATA_DIR))


def _load(archive: ZipFile, manifest: dict[str, Any], replace_site: bool) -> None:
    """The rows go into tables as their own release had them, and are migrated afterwards."""
    executor = MigrationExecutor(connection)
    targets = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] > FORMAT or not set(targets) <= executor.loader.graph.nodes.keys():
        raise BadInput(TOO_NEW)
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} is damaged")
    joining.claim_for_restoring(archive.read(SECRET_KEY).decode(), takes_over=replace_site)
    try:
        models = tables.tables_of(executor.migrate(targets).apps)
        with transaction.atomic():
            connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(models)))
            for table, facts in manifest["tables"].items():
                _load_table(archive, models[table], facts)
            _unpack_files(archive)
    except BaseException:
        _drop_tables()
        raise


def _load_table(archive: ZipFile, model: Any, facts: dict[str, Any]) -> None:
    table = model._meta.db_table
    with archive.open(tables.entry_for(table)) as entry:
        if tables.read_rows(model, entry) != facts["rows"]:
            raise BadZipFile(f"rows of {table} are missing")
    if facts["last_id"]:
        tables.go_on_from(facts["last_id"], table)


def _unpack_files(archive: ZipFile) -> None:
    files = [e for e in archive.infolist() if e.filename.startswith(UPLOADS) and not e.is_dir()]
    if settings.BUCKET:
        for entry in files:
            with archive.open(entry) as content:
                uploads().put(entry.filename.removeprefix(UPLOADS), content, entry.file_size)
    else:
        # It keeps every name inside the folder.
        archive.extractall(settings.DATA_DIR, files)
    key = settings.DATA_DIR / SECRET_KEY
    key.touch(0o600)
    key.write_bytes(archive.read(SECRET_KEY))


def _drop_tables() -> None:
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
