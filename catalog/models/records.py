"""The catalog's own bookkeeping."""

import uuid

from django.db import models

from catalog.models.games import Game


class CatalogState(models.Model):
    """One row. It lives in the database so that every process and command sees a change."""

    version = models.UUIDField(default=uuid.uuid4)
    priced_for_year = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_catalog_state")]

    def __str__(self) -> str:
        return str(self.version)

    @classmethod
    def current(cls) -> "CatalogState":
        return cls.objects.get_or_create(pk=1)[0]


class ImportedRow(models.Model):
    """Which game a row of some file became, so that it finds that game again, even if renamed."""

    # A hash of the source and its own id for the game, or without one, of what the row says.
    fingerprint = models.CharField(max_length=32, primary_key=True)
    game = models.ForeignKey(Game, models.CASCADE, related_name="imported_rows")
    # Set only where the source gave an id: two ids of one source are two games.
    source = models.CharField(max_length=100, blank=True)
    year = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return self.fingerprint
