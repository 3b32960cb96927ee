import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connections

TRY_EVERY_SECONDS = 0.1


@contextmanager
def advisory_lock(key: int) -> Iterator[None]:
    """PostgreSQL's lock, across any number of transactions. It ends with its process at the latest.

    A pooler keeps a session only for a transaction, so one stays open on a second connection.
    Those who wait keep none open, or they could fill the pool and leave the holder no room to work.
    """
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as holder:
        holder.set_autocommit(False)
        with holder.cursor() as cursor:
            while not cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [key]).fetchone()[0]:
                holder.rollback()
                time.sleep(TRY_EVERY_SECONDS)
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield
        holder.rollback()
