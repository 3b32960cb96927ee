from typing import Any

from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """`iterator()` gets a cursor on the server only inside a transaction.

        Outside one, a pooler may send the next fetch to a session that has no such cursor.
        DISABLE_SERVER_SIDE_CURSORS would also make a backup hold each whole table in memory.
        """
        if self.get_autocommit() and (
            self.connection.info.transaction_status == TransactionStatus.IDLE
        ):
            return self.cursor()
        return super().chunked_cursor()
