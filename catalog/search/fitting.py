"""Pairs a query's words with a title's, as "gta 5" with Grand Theft Auto V, and costs the fit."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from catalog.search import terms
from catalog.search.names import Name
from catalog.search.readings import SMALL_WORDS, Question, Reading

# Costs, in the points of ranking.py.
UNFINISHED_WORD = 2.0
IN_STUDIO = 2.5
SMALL_WORD_MISSING = 0.5
WORD_MISSING = 6.0


@dataclass(frozen=True, slots=True)
class Hit:
    reading: Reading
    cost: float
    # The words of the name that it accounts for: none if it is the studio or the year.
    covers: range = range(0)


@dataclass
class Fit:
    name: Name
    hits: list[Hit] = field(default_factory=list)
    cost: float = 0

    @property
    def covered(self) -> list[int]:
        """In the order of the query."""
        return [index for hit in self.hits for index in hit.covers]

    @property
    def spelled_out_initials(self) -> tuple[str, ...]:
        hits = [hit for hit in self.hits if hit.reading.terms[0].startswith(terms.INITIALS)]
        return tuple(self.name.words[index] for hit in hits for index in hit.covers)

    def leaves_nothing_in(self, start: int, stop: int) -> bool:
        covered = self.covered
        return all(i in covered or self.name.words[i] in SMALL_WORDS for i in range(start, stop))


def fit(question: Question, name: Name, studios: list[Name], year: int | None) -> Fit:
    """Take the query's words in turn, each in its cheapest reading that is still free."""
    result, index = Fit(name), 0
    while index < len(question.words):
        taken = result.covered
        following = taken[-1] + 1 if taken else 0
        hits = [
            hit
            for reading in question.readings
            if reading.start == index
            for hit in _hits(reading, name, studios, year)
            if not any(each in taken for each in hit.covers)
        ]
        best = min(
            hits, key=lambda h: (h.cost, h.covers.start != following, -h.reading.stop), default=None
        )
        missing = WORD_MISSING if question.needs(index) else SMALL_WORD_MISSING
        if best and (best.covers or question.needs(index)):
            result.hits.append(best)
            result.cost += best.cost
            index = best.reading.stop
        else:
            result.cost += missing
            index += 1
    return result


def _hits(reading: Reading, name: Name, studios: list[Name], year: int | None) -> Iterator[Hit]:
    for covers, cost in _places(reading, name):
        yield Hit(reading, reading.cost + cost, covers)
    if year and reading.terms == (terms.year(year),):
        yield Hit(reading, reading.cost)
    if not reading.terms[0].startswith(terms.INITIALS):
        for studio in studios:
            for _, cost in _places(reading, studio):
                yield Hit(reading, reading.cost + cost + IN_STUDIO)


def _places(reading: Reading, name: Name) -> Iterator[tuple[range, float]]:
    for start in range(len(name.words)):
        stop, cost = start, 0.0
        for term in reading.terms:
            if stop == len(name.words) or not (found := _match(term, name, stop)):
                break
            stop, cost = found[0], cost + found[1]
        else:
            yield range(start, stop), cost


def _match(term: str, name: Name, start: int) -> tuple[int, float] | None:
    """Return where the term ends in the name if it begins at `start`, and at what cost."""
    if term[0] == terms.NUMBER:
        number = name.numbers[start]
        is_match = number is not None and terms.number(number).startswith(term)
        return (start + 1, 0) if is_match else None
    if term[0] == terms.INITIALS:
        is_match = start in name.starts and name.initials_from(start).startswith(term[1:])
        return (start + len(term) - 1, 0) if is_match else None
    if term[0] != name.words[start][0] or not name.letters_from(start).startswith(term):
        return None
    stop, length = start, 0
    while length < len(term):
        stop, length = stop + 1, length + len(name.words[stop])
    return stop, 0 if length == len(term) else UNFINISHED_WORD
