from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.commands import migrate
from django.db import connection

from crosshoc_site.operations.backups import tables


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        with _keeping_used_ids():
            super().handle(*args, **options)


@contextmanager
def _keeping_used_ids() -> Iterator[None]:
    """SQLite alters a table by copying it, and forgets the ids of the last rows that were deleted.

    An old link to a deleted game would then lead to the next one that is added.
    """
    before = _last_ids()
    try:
        yield
    finally:
        for table, last in _last_ids().items():
            if before.get(table, 0) > last:
                tables.go_on_from(before[table], table)


def _last_ids() -> dict[str, int]:
    if connection.vendor != "sqlite" or not connection.introspection.table_names():
        return {}
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, seq FROM sqlite_sequence")
        return dict(cursor.fetchall())
