"""Reading a few rows many times a second, where building the SQL would take most of the time."""

from collections.abc import Collection
from typing import Any, TypeVar

from django.db import connections
from django.db.models import Model

K = TypeVar("K")
M = TypeVar("M", bound=Model)


def _selecting(
    model: type[Model], columns: str, key: str, values: Collection[Any]
) -> tuple[str, list[Any]]:
    field: Any = model._meta.get_field(key)
    database, places = connections["default"], ", ".join(["%s"] * len(values))
    sql = f"SELECT {columns} FROM {model._meta.db_table} WHERE {field.column} IN ({places})"
    return sql, [field.get_db_prep_value(value, database) for value in values]


def read_rows(model: type[M], key: str, values: Collection[Any]) -> list[M]:
    """The rows whose field `key` has one of these values."""
    return list(model._default_manager.raw(*_selecting(model, "*", key, values)))


def read_column(model: type[Model], ids: Collection[K], column: str, then: str) -> dict[K, Any]:
    """One plain column of these rows, by id. `then` is SQL."""
    sql, stored_ids = _selecting(model, f"id, {column}", "id", ids)
    id_of = dict(zip(stored_ids, ids, strict=True))
    with connections["default"].cursor() as cursor:
        cursor.execute(f"{sql} {then}", stored_ids)
        return {id_of[stored]: value for stored, value in cursor.fetchall()}


def copy_fields(source: M, target: M) -> None:
    """As `refresh_from_db` does, but what was loaded with the target stays."""
    for field in source._meta.concrete_fields:
        setattr(target, field.attname, getattr(source, field.attname))
