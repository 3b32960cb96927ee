"""Reading a few rows many times a second, where building the SQL would take most of the time."""

from collections.abc import Collection
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

M = TypeVar("M", bound=Model)


def read_rows(
    model: type[M], key: str, values: Collection[Any], columns: str = "*", then: str = ""
) -> list[M]:
    """The rows whose field `key` has one of these values. `columns` and `then` are SQL."""
    if not values:
        return []
    field: Any = model._meta.get_field(key)
    places = ", ".join(["%s"] * len(values))
    sql = f"SELECT {columns} FROM {model._meta.db_table} WHERE {field.column} IN ({places}) {then}"
    parameters = [field.get_db_prep_value(value, connection) for value in values]
    return list(model._default_manager.raw(sql, parameters))


def copy_fields(source: M, target: M) -> None:
    """As `refresh_from_db` does, but what was loaded with the target stays."""
    for field in source._meta.concrete_fields:
        setattr(target, field.attname, getattr(source, field.attname))
