"""For each value of a column, or each label of a kind, the games that have it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from catalog.census.roll import Bits, Roll, flags
from crosshoc_site.foundation.database.lookups import Gathered


class Column:
    def __init__(self, roll: Roll, rows: QuerySet[Any], value: str, game_id: str) -> None:
        groups = rows.order_by().values_list(value).annotate(ids=Gathered(game_id))
        read = ((each, roll.places_of(np.fromstring(ids, int, sep=","))) for each, ids in groups)
        largest_first = sorted(read, key=lambda pair: -len(pair[1]))
        found = {each: places for each, places in largest_first if len(places)}
        self._roll, self.values = roll, list(found)
        self._numbers = {each: number for number, each in enumerate(found)}
        # All the values' places, one value after the other, and where each value's begin.
        self._places = np.concatenate([np.empty(0, np.int32), *found.values()])
        self._starts = np.cumsum([0, *map(len, found.values())])

    def having(self, values: Iterable[Any]) -> Bits:
        parts = [self._places[self._starts[n] : self._starts[n + 1]] for n in self._known(values)]
        return self._roll.bits(np.concatenate([self._places[:0], *parts]))

    def commonest(self, bits: Bits, most: int, among: Iterable[Any] | None) -> dict[Any, int]:
        """So many values with their counts in those games, and any that tie with the last."""
        # A value with fewer games in all than the largest have among these need not be counted.
        to_beat = min(self._counts(bits, most), default=0) if among is None else 0
        counts = self._counts(bits, int(np.sum(np.diff(self._starts) >= to_beat)))
        numbers = np.arange(len(counts)) if among is None else np.array(self._known(among), int)
        least = max([1, *np.sort(counts[numbers])[-most:][:1]])
        return {self.values[n]: int(counts[n]) for n in numbers[counts[numbers] >= least]}

    def _counts(self, bits: Bits, values: int) -> NDArray[np.int32]:
        """Of so many of the largest values."""
        starts = self._starts[: values + 1]
        return np.add.reduceat(flags(bits)[self._places[: starts[-1]]], starts[:-1], dtype=np.int32)

    def _known(self, values: Iterable[Any]) -> list[int]:
        return [self._numbers[each] for each in values if each in self._numbers]
