"""The games that are closest to a vector. Closeness is the cosine, and 1 at most."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import UUID

import numpy as np
from django.core.cache import caches
from numpy.typing import NDArray

from catalog.browse.overview import Overview
from catalog.meaning import pgvector
from catalog.meaning.vectors import DIMENSIONS, Vector, from_text
from catalog.models import Meaning
from crosshoc_site.foundation.database.streaming import streaming

_reading = threading.Lock()


def nearest(vector: Vector, count: int, overview: Overview) -> dict[int, float]:
    """Closest first, and hidden games too."""
    if overview.cached("has a vector index", pgvector.has_index):
        return pgvector.nearest(vector, count)
    return _all_vectors(overview).nearest(vector, count)


def vectors_of(game_ids: Collection[int]) -> dict[int, Vector]:
    rows = Meaning.objects.filter(game_id__among=game_ids).values_list("game_id", "vector")
    return {game_id: from_text(text) for game_id, text in rows}


@dataclass(frozen=True)
class _Vectors:
    """This process's copy of `Meaning`, for a database without pgvector."""

    version: UUID | None = None
    last_row: int = 0
    game_ids: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    matrix: Vector = field(default_factory=lambda: np.empty((0, DIMENSIONS), np.float32))

    def nearest(self, vector: Vector, count: int) -> dict[int, float]:
        # Unlike `@`, this stays on one core.
        closeness = np.vecdot(self.matrix, vector)
        best = np.argpartition(-closeness, min(count, len(closeness) - 1))[:count]
        best = best[np.argsort(-closeness[best])]
        return dict(zip(self.game_ids[best].tolist(), closeness[best].tolist(), strict=True))

    def with_later_rows(self, version: UUID) -> "_Vectors":
        later = Meaning.objects.filter(pk__gt=self.last_row).order_by("pk")
        last, new = self.last_row, dict[int, Vector]()
        with streaming():
            for pk, game_id, text in later.values_list("pk", "game_id", "vector").iterator():
                last, new[game_id] = pk, from_text(text)
        if not new:
            return _Vectors(version, last, self.game_ids, self.matrix)
        kept = ~np.isin(self.game_ids, list(new))
        game_ids = np.concatenate([self.game_ids[kept], list(new)])
        return _Vectors(version, last, game_ids, np.vstack([self.matrix[kept], *new.values()]))

    def without_deleted_rows(self) -> "_Vectors":
        rows = Meaning.objects.filter(pk__lte=self.last_row)
        if rows.count() == len(self.game_ids):
            return self
        kept = np.isin(self.game_ids, list(rows.values_list("game_id", flat=True)))
        return _Vectors(self.version, self.last_row, self.game_ids[kept], self.matrix[kept])


def _all_vectors(overview: Overview) -> _Vectors:
    with _reading:
        known: _Vectors = caches["vectors"].get("all") or _Vectors()
        if known.version != overview.version:
            known = known.with_later_rows(overview.version).without_deleted_rows()
            caches["vectors"].set("all", known)
        return known
