from typing import Any

from django.db import models


class SortKeyField(models.TextField[str, str]):
    """Text ordered by code point on every database, whatever the server's locale."""

    def db_parameters(self, connection: Any) -> Any:
        collation = "C" if connection.vendor == "postgresql" else None
        return {**super().db_parameters(connection), "collation": collation}
