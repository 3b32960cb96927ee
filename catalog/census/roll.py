"""Gives each published game a place, which is its bit in any set of games."""

from datetime import date

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catalog.models.games import GameQuerySet

Bits = NDArray[np.uint64]
Places = NDArray[np.int32]

WORD = 64


def count(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum())


def flags(bits: Bits) -> NDArray[np.bool_]:
    """One for each place."""
    return np.unpackbits(bits.view(np.uint8)).view(np.bool_)


def places_in(bits: Bits) -> NDArray[np.intp]:
    return np.flatnonzero(flags(bits))


class Roll:
    """By release date, so that a stretch of time is a run of places, and each day's by fame."""

    def __init__(self, games: GameQuerySet) -> None:
        rows = games.order_by("release_key", "-fame", "id").values_list("id", "release_key")
        numbered = ((pk, day.toordinal()) for pk, day in rows.iterator(5000))
        self._ids, self._days = np.fromiter(numbered, (np.int64, 2)).T.copy()
        self._by_id = np.argsort(self._ids).astype(np.int32)
        self._sorted_ids = self._ids[self._by_id]
        self.everyone = self.bits(slice(len(self._ids)))

    def bits(self, places: Places | slice) -> Bits:
        marked = np.zeros((len(self._ids) // WORD + 1) * WORD, np.bool_)
        marked[places] = True
        return np.packbits(marked).view(np.uint64)

    def places_of(self, ids: ArrayLike) -> Places:
        """In the same order, without those that are not on the roll."""
        wanted = np.asarray(ids, np.int64)
        found = np.searchsorted(self._sorted_ids, wanted)
        is_there = np.searchsorted(self._sorted_ids, wanted, side="right") > found
        return self._by_id[found[is_there]]

    def ids_at(self, places: ArrayLike) -> list[int]:
        ids: list[int] = self._ids[np.asarray(places)].tolist()
        return ids

    def released(self, first: date, last: date) -> Bits:
        start, stop = np.searchsorted(self._days, [first.toordinal(), last.toordinal() + 1])
        return self.bits(slice(start, stop))

    def days_in(self, bits: Bits, most: int) -> dict[date, tuple[list[int], int]]:
        """For each day, so many of its best-known games, and the number of all."""
        places = places_in(bits)
        days = zip(
            *np.unique(self._days[places], return_index=True, return_counts=True), strict=True
        )
        return {
            date.fromordinal(day): (self.ids_at(places[first : first + min(n, most)]), int(n))
            for day, first, n in days
        }
