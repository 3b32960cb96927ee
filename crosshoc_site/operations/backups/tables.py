"""A table's rows as lines of JSON, and the last id that it gave out."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice
from typing import IO, Any

from django.apps.registry import Apps
from django.db import connection
from django.db.models import AutoField, Model
from django.utils.duration import duration_iso_string

from crosshoc_site.foundation.database.bulk import insert_rows

ROWS_AT_ONCE = 2000


def tables_of(apps: Apps) -> dict[str, type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


def entry_for(table: str) -> str:
    return f"tables/{table}.jsonl"


def write_rows(model: type[Model], entry: IO[bytes]) -> int:
    """The first line names the columns. Returns the number of rows."""
    names = [field.attname for field in model._meta.concrete_fields if not field.generated]
    entry.write(_line(names))
    count = 0
    for row in model._base_manager.order_by("pk").values_list(*names).iterator():
        entry.write(_line(row))
        count += 1
    return count


def _line(values: Iterable[Any]) -> bytes:
    return json.dumps(values, default=_as_text).encode() + b"\n"


def _as_text(value: Any) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return duration_iso_string(value) if isinstance(value, timedelta) else str(value)


def read_rows(model: type[Model], lines: Iterator[bytes]) -> int:
    """Straight into the table, since `save` would stamp rows with the present time."""
    fields: list[Any] = [model._meta.get_field(name) for name in json.loads(next(lines))]
    count = 0
    while batch := list(islice(lines, ROWS_AT_ONCE)):
        rows = [list(map(_for_database, fields, json.loads(line))) for line in batch]
        insert_rows(model, [field.name for field in fields], rows)
        count += len(rows)
    return count


def _for_database(field: Any, value: Any) -> Any:
    return None if value is None else field.get_db_prep_save(field.to_python(value), connection)


def last_id(model: type[Model]) -> int | None:
    """It can be past the last row's, and an old link must never come to mean something new."""
    if not isinstance(model._meta.pk, AutoField):
        return None
    sql = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    if connection.vendor == "postgresql":
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
    with connection.cursor() as cursor:
        cursor.execute(sql, [model._meta.db_table])
        last: int | None = cursor.fetchone()[0]
    # SQLite says 0 for an empty table that a migration has copied.
    return last or None


def go_on_from(last: int, table: str) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
