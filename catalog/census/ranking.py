"""The catalog in one order. A database would walk far through an index for a rare filter."""

import numpy as np

from catalog.census.roll import Bits, Places, Roll, flags
from catalog.models.games import GameQuerySet

FIRST_LOOK = 2**12


class Ranking:
    def __init__(self, roll: Roll, ordered: GameQuerySet) -> None:
        ids = ordered.values_list("id", flat=True).iterator(5000)
        self._places = roll.places_of(np.fromiter(ids, np.int64))

    def first(self, bits: Bits, count: int, *, after: int | None = None) -> Places:
        """The first so many of those games, or of the ones that follow a place."""
        chosen, parts, reach = flags(bits), [self._places[:0]], FIRST_LOOK
        left = self._places
        if after is not None:
            left = left[np.argmax(left == after) + 1 :]
        while len(left) and sum(map(len, parts)) < count:
            stretch, left, reach = left[:reach], left[reach:], 2 * reach
            parts.append(stretch[chosen[stretch]])
        return np.concatenate(parts)[:count]
