"""Which published games have which values, as sets of bits, so that a count needs no query.

A census answers the very conditions that the database is given. It is taken anew for each version
of the catalog: at once if that is small, or else in the background while the database counts.
"""

import operator
import re
import threading
import time
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from functools import cache, lru_cache, reduce
from typing import Any

from django.core.cache import caches
from django.db.models import Q

from catalog.browse.overview import Overview, current_overview
from catalog.models import Game
from catalog.models.games import FIT_FOR_TOP, parse_keys

LARGE_CATALOG = 20_000
# At a million games each takes 125 KB. A rarer tag is found by its links.
TAGS_KEPT = 400
CHECKED_EVERY_SECONDS = 3.0
# Reviews change these without a new version. A small catalog's census therefore leaves them out,
# and a large one's may be so many seconds behind.
REVIEWED_COLUMNS, REVIEWS_BEHIND_SECONDS = ["rating_tenths", "is_fit_for_top"], 900
COLUMNS = ["is_adult", "badge", "release_precision", "monthly_price"]
KEY_COLUMNS = ["genre_keys", "platform_keys", "tag_keys"]

Bits = int
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "": operator.eq,
    "gte": operator.ge,
    "lte": operator.le,
    "in": lambda value, wanted: value in wanted,
    "holds": lambda key, wanted: f",{key}," == wanted,
}


class NotCovered(Exception):
    """The census has nothing on this condition."""


class Census:
    """A game's bit is its place by release date, so that a stretch of time is a run of bits."""

    def __init__(self, version: str, *, is_large: bool) -> None:
        self.version, self.is_large, self.taken_at = version, is_large, time.monotonic()
        self._ids, self._days = array("q"), array("l")
        self.sets = self._take(COLUMNS + REVIEWED_COLUMNS * is_large)
        self.everyone: Bits = (1 << len(self._ids)) - 1
        self._having = lru_cache(128)(self._work_out)

    def _take(self, columns: list[str]) -> dict[str, dict[Any, Bits]]:
        games = Game.objects.listed(adult=True).annotate(is_fit_for_top=FIT_FOR_TOP)
        rows = games.order_by("release_key").values_list(
            "id", "release_key", *columns, *KEY_COLUMNS
        )
        places: list[defaultdict[Any, array[int]]] = [
            defaultdict(lambda: array("I")) for _ in columns + KEY_COLUMNS
        ]
        plain, keyed, keys_in = places[: len(columns)], places[len(columns) :], cache(parse_keys)
        for place, (pk, day, *values) in enumerate(rows.iterator(5000)):
            self._ids.append(pk)
            self._days.append(day.toordinal())
            for by_value, value in zip(plain, values, strict=False):
                by_value[value].append(place)
            for by_key, keys in zip(keyed, values[len(columns) :], strict=True):
                for key in keys_in(keys):
                    by_key[key].append(place)
        kept = dict.fromkeys(columns + KEY_COLUMNS) | {"tag_keys": TAGS_KEPT}
        return {
            name: self._commonest(found, kept[name])
            for name, found in zip(kept, places, strict=True)
        }

    def _commonest(self, places: dict[Any, "array[int]"], count: int | None) -> dict[Any, Bits]:
        ordered = sorted(places, key=lambda value: -len(places[value]))
        return {value: self._bits(places[value]) for value in ordered[:count]}

    def _bits(self, places: Iterable[int]) -> Bits:
        marked = bytearray(len(self._ids) // 8 + 1)
        for place in places:
            marked[place >> 3] |= 1 << (place & 7)
        return int.from_bytes(marked, "little")

    def matching(self, condition: Any) -> Bits:
        if not isinstance(condition, Q):
            return self._leaf(condition)
        found = map(self.matching, condition.children)
        if condition.connector == Q.OR and condition.children:
            bits = reduce(operator.or_, found)
        else:
            bits = reduce(operator.and_, found, self.everyone)
        return self.everyone ^ bits if condition.negated else bits

    def _leaf(self, condition: Any) -> Bits:
        if not isinstance(condition, tuple):
            raise NotCovered
        name, wanted = condition
        column, _, lookup = name.partition("__")
        if name == "release_key__range":
            first = bisect_left(self._days, wanted[0].toordinal())
            return (1 << max(bisect_right(self._days, wanted[1].toordinal()), first)) - (1 << first)
        if column not in self.sets or lookup not in _TESTS:
            raise NotCovered
        return self._having(column, lookup, tuple(wanted) if lookup == "in" else wanted)

    def _work_out(self, column: str, lookup: str, wanted: Any) -> Bits:
        sets = self.sets[column].items()
        return reduce(
            operator.or_, (bits for value, bits in sets if _TESTS[lookup](value, wanted)), 0
        )

    def last_day_in(self, bits: Bits) -> date:
        return date.fromordinal(self._days[bits.bit_length() - 1])

    def ids_in(self, bits: Bits) -> list[int]:
        marked = bits.to_bytes(len(self._ids) // 8 + 1, "little")
        used = (found.start() for found in re.finditer(b"[^\0]", marked))
        return [self._ids[8 * at + bit] for at in used for bit in range(8) if marked[at] >> bit & 1]


_taking = threading.Lock()


def census_for(overview: Overview) -> Census | None:
    """None while a large catalog's is out of date."""
    cache = caches["local"]
    if (census := _current(overview)) is None and overview.total < LARGE_CATALOG:
        with _taking:
            census = _current(overview) or Census(overview.version, is_large=False)
            cache.set("census", census, None)
    elif not census or time.monotonic() - census.taken_at > REVIEWS_BEHIND_SECONDS:
        cache.set("census wanted", overview.version)
    return census


def _current(overview: Overview) -> Census | None:
    census: Census | None = caches["local"].get("census")
    return census if census and census.version == overview.version else None


def keep_current() -> None:
    """Only in a process that serves lists, and not for a version that an import has left behind."""
    cache = caches["local"]
    if (wanted := cache.get("census wanted")) and wanted == (
        overview := current_overview()
    ).version:
        cache.set("census", Census(wanted, is_large=overview.total >= LARGE_CATALOG), None)
    cache.set("census wanted", None)
