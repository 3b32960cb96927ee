"""Writing rows by the thousand, where the ORM would spend most of its time building SQL."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import orjson
from django.db import connection, connections, transaction
from django.db.models import Field, Model

# Values of these kinds go to either database as they are.
_PLAIN = ("Char", "Text", "Boolean", "Integer", "Auto", "ForeignKey")


def insert_rows(
    model: type[Model],
    field_names: Sequence[str],
    rows: Sequence[Sequence[Any]],
    *,
    ignore_conflicts: bool = False,
) -> None:
    """The rows hold values that the database takes as they are."""
    if not rows:
        return
    quote = connection.ops.quote_name
    fields: list[Any] = [model._meta.get_field(name) for name in field_names]
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(f.column) for f in fields)})"
    conflicts = " ON CONFLICT DO NOTHING" if ignore_conflicts else ""
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            places = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {target} VALUES ({places}){conflicts}", rows)
        elif ignore_conflicts:
            arrays = ", ".join(f"%s::{field.cast_db_type(connection)}[]" for field in fields)
            columns = [list(column) for column in zip(*rows, strict=True)]
            cursor.execute(
                f"INSERT INTO {target} SELECT * FROM unnest({arrays}){conflicts}", columns
            )
        else:
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def insert_objects(model: type[Model], objects: Sequence[Model]) -> None:
    """The objects have their ids already, from `reserve_ids`."""
    fields = [field for field in model._meta.concrete_fields if not field.generated]
    insert_rows(model, [field.name for field in fields], _rows(objects, fields))


def _rows(objects: Sequence[Model], fields: Sequence["Field[Any, Any]"]) -> list[tuple[Any, ...]]:
    """Column by column, so that the loops run in C."""
    stored = list(map(vars, objects))
    columns = [_adapted(field, list(map(itemgetter(field.attname), stored))) for field in fields]
    return list(zip(*columns, strict=True))


def _adapted(field: "Field[Any, Any]", values: list[Any]) -> list[Any]:
    if any(plain in field.get_internal_type() for plain in _PLAIN):
        return values
    # Many rows hold the very same date or default, which is then adapted only once.
    database = connections["default"]
    distinct = {id(value): value for value in values}
    adapted = {key: field.get_db_prep_save(value, database) for key, value in distinct.items()}
    return [adapted[id(value)] for value in values]


def reserve_ids(model: type[Model], count: int) -> list[int]:
    """Take the model's next ids, inside the transaction that will insert them."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sequence = "pg_get_serial_sequence(%s, 'id')"
            cursor.execute(
                f"SELECT nextval({sequence}) FROM generate_series(1, %s)", [table, count]
            )
            return [row[0] for row in cursor.fetchall()]
        # The transaction holds SQLite's one write lock, so nobody else can take these.
        cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
        first = cursor.fetchone()[0] + 1
        return list(range(first, first + count))


def update_objects(model: type[Model], objects: Sequence[Model], names: Sequence[str]) -> None:
    quote = connection.ops.quote_name
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    settings = ", ".join(f"{quote(field.column)} = %s" for field in fields)
    rows = _rows(objects, [*fields, model._meta.pk])
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(model._meta.db_table)} SET {settings} WHERE id = %s", rows
        )


Rows = tuple[type[Model], Sequence[str], Sequence[Sequence[Any]]]
Changes = tuple[type[Model], Sequence[Model], Sequence[str]]


def write_at_once(new: Rows, *changed: Changes) -> None:
    """`insert_rows` and `update_objects`, but on PostgreSQL in one round trip."""
    if connection.vendor != "postgresql":
        insert_rows(*new)
        for changes in changed:
            update_objects(*changes)
        return
    statements = [_inserting(*new), *(_updating(*changes) for changes in changed)]
    given = [orjson.dumps(rows).decode() for _, rows in statements]
    with connection.cursor() as cursor:
        cursor.execute("; ".join(sql for sql, _ in statements), given)


def _inserting(
    model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]]
) -> tuple[str, list[dict[str, Any]]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    table, columns = model._meta.db_table, [field.column for field in fields]
    listed = ", ".join(f'"{column}"' for column in columns)
    source = f"json_populate_recordset(NULL::{table}, %s)"
    given = [dict(zip(columns, row, strict=True)) for row in rows]
    return f"INSERT INTO {table} ({listed}) SELECT {listed} FROM {source}", given


def _updating(
    model: type[Model], objects: Sequence[Model], names: Sequence[str]
) -> tuple[str, list[dict[str, Any]]]:
    table, columns = model._meta.db_table, ["id", *names]
    settings = ", ".join(f'"{name}" = given."{name}"' for name in names)
    # The last condition keeps to the index, however many rows the planner takes `given` to have.
    return (
        f"WITH given AS (SELECT * FROM json_populate_recordset(NULL::{table}, %s)) "
        f"UPDATE {table} SET {settings} FROM given "
        f"WHERE {table}.id = given.id AND {table}.id = ANY(ARRAY(SELECT id FROM given))",
        [{name: stored[name] for name in columns} for stored in map(vars, objects)],
    )
