"""Which games have which terms, for a catalog too large to read every match of a common word."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catalog.models.games import GameQuerySet
from catalog.search.readings import Clauses

# Only so much of each term is kept. A longer one is rare enough for the database.
TERM_BYTES = 16
# Volumes keep down the memory that it takes to make one.
GAMES_A_VOLUME = 100_000

Flags = NDArray[np.bool_]


class Volume:
    """Some games, in order of fame, and all their terms, in alphabetical order."""

    def __init__(self, rows: Sequence[tuple[Any, ...]]) -> None:
        ids, adult, search_keys, likeness_keys, written = zip(*rows, strict=True)
        self.ids, self.is_adult = np.array(ids), np.array(adult)
        self._name_hashes = np.array([[*map(hash, search_keys)], [*map(hash, likeness_keys)]])
        terms = np.array("".join(written).encode().split(b" ")[1:], f"S{TERM_BYTES}")
        holders = np.repeat(np.arange(len(ids), dtype=np.int32), [t.count(" ") for t in written])
        order = np.argsort(terms)
        self._holders = holders[order]
        self._terms, starts = np.unique(terms[order], return_index=True)
        self._starts = np.append(starts, len(terms)).astype(np.int32)

    def meeting(self, clauses: Clauses) -> Flags:
        def having_all(terms: tuple[str, ...]) -> Flags:
            return reduce(operator.and_, map(self._having, terms))

        return reduce(operator.and_, (reduce(operator.or_, map(having_all, c)) for c in clauses))

    def _having(self, start: str) -> Flags:
        # No UTF-8 has the byte 255, so the bounds enclose all terms that start in this way.
        first, last = self._terms.searchsorted([start.encode(), start.encode() + b"\xff"])
        found = np.zeros(len(self.ids), np.bool_)
        found[self._holders[self._starts[first] : self._starts[last]]] = True
        return found

    def are_named(self, places: NDArray[np.intp], keys: tuple[str, str]) -> Flags:
        by_search_key, by_likeness_key = self._name_hashes[:, places]
        named: Flags = (by_search_key == hash(keys[0])) | (by_likeness_key == hash(keys[1]))
        return named


def volumes_of(games: GameQuerySet) -> Iterator[Volume]:
    facts = "id", "is_adult", "search_key", "likeness_key", "search_terms"
    rows = games.order_by("-fame", "id").values_list(*facts).iterator(5000)
    while some := list(islice(rows, GAMES_A_VOLUME)):
        yield Volume(some)


@dataclass(frozen=True)
class Concordance:
    volumes: list[Volume]
    shows_adult: bool

    def covers(self, clauses: Clauses) -> bool:
        terms = [term for clause in clauses for terms in clause for term in terms]
        return all(len(term.encode()) < TERM_BYTES for term in terms)

    def matches(self, clauses: Clauses, keys: tuple[str, str]) -> NDArray[np.int64]:
        """Their ids: first those with that search key or likeness key, then the rest by fame."""
        namesakes, others = [], []
        for volume in self.volumes:
            found = volume.meeting(clauses)
            places = np.flatnonzero(found if self.shows_adult else found & ~volume.is_adult)
            ids, is_namesake = volume.ids[places], volume.are_named(places, keys)
            namesakes.append(ids[is_namesake])
            others.append(ids[~is_namesake])
        return np.concatenate(namesakes + others)
