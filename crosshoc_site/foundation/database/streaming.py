from contextlib import AbstractContextManager, nullcontext

from django.db import connection, transaction


def streaming() -> AbstractContextManager[None]:
    """Within this, `iterator()` holds only a chunk of its rows in memory.

    PostgreSQL needs a transaction for that. SQLite does not, and would take its write lock.
    """
    return transaction.atomic() if connection.vendor == "postgresql" else nullcontext()
