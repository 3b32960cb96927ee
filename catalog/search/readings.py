"""The ways to read a query's words: "v" can be the start of a word, or the number 5."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from catalog.search import terms
from catalog.search.names import ARTICLES, ROMAN, is_digits, number_of

MAX_WORDS = 16
MAX_WORDS_RUN_TOGETHER = 4
INITIALS_LENGTHS = range(2, 8)
LONGEST_BLEND = 10
YEARS = range(1950, 2101)
# A title may well have "&", or nothing, where the player typed one of these.
SMALL_WORDS = ARTICLES | {"of", "and"}

# Costs, in the points of ranking.py.
AS_OTHER_NUMERAL = 0.2
X_AS_TEN = 3.0
AS_SHORT_YEAR = 0.5
AS_INITIALS = 1.0
AS_YEAR = 1.0
AS_START_OF_NUMBER = 2.0
A_TYPO = 2.0

Corrections = Mapping[str, Sequence[tuple[str, int]]]
# Every clause must hold. A clause needs any of its alternatives, and that all of its terms.
Clauses = list[list[tuple[str, ...]]]


@dataclass(frozen=True, slots=True)
class Reading:
    """The query's words from `start` to before `stop`, taken as these terms."""

    start: int
    stop: int
    terms: tuple[str, ...]
    cost: float = 0
    is_correction: bool = False


@dataclass(frozen=True)
class Question:
    words: list[str]
    readings: list[Reading]

    def needs(self, index: int) -> bool:
        if 0 < index == len(self.words) - 1 and self.words[index] == "1":
            # The first of a series is seldom numbered.
            return set(self.words[:index]) <= SMALL_WORDS
        return self.words[index] not in SMALL_WORDS or set(self.words) <= SMALL_WORDS

    @property
    def clauses(self) -> Clauses:
        covering = (
            dict.fromkeys(r.terms for r in self.readings if r.start <= index < r.stop)
            for index in range(len(self.words))
            if self.needs(index)
        )
        return [_without_longer_forms(list(alternatives)) for alternatives in covering]


def as_typed(words: list[str]) -> Question:
    words = words[:MAX_WORDS]
    return Question(words, [r for index in range(len(words)) for r in _readings_at(words, index)])


def loosened(question: Question, corrections: Corrections, most_typos: int) -> Question:
    """Also allow for so many typos a word, and for a last number that is still being typed."""
    words = question.words
    readings = [
        Reading(index, index + 1, (terms.letters(other),), A_TYPO * typos, is_correction=True)
        for index, word in enumerate(words)
        for other, typos in corrections.get(word, [])
        if typos <= most_typos
    ]
    if is_digits(words[-1]) and len(words[-1]) > 1:
        start = terms.NUMBER + terms.letters(words[-1])
        readings.append(Reading(len(words) - 1, len(words), (start,), AS_START_OF_NUMBER))
    return Question(words, question.readings + readings)


def blended(question: Question) -> Question:
    """Also allow for a word that is the starts of two, as "blops" is of Black Ops."""
    readings = [
        Reading(index, index + 1, (terms.letters(word[:cut]), terms.letters(word[cut:])))
        for index, word in enumerate(question.words)
        if word.isalpha() and len(word) <= LONGEST_BLEND
        for cut in range(2, len(word) - 2)
    ]
    return Question(question.words, question.readings + readings)


def _readings_at(words: list[str], index: int) -> Iterator[Reading]:
    for found, cost in _of_word(words[index]):
        yield Reading(index, index + 1, found, cost)
    for stop in range(index + 2, len(words) + 1):
        run = words[index:stop]
        if any(map(is_digits, run)):
            break
        if len(run) <= MAX_WORDS_RUN_TOGETHER or len(run) == len(words):
            yield Reading(index, stop, (terms.letters("".join(run)),))


def _of_word(word: str) -> Iterator[tuple[tuple[str, ...], float]]:
    number = number_of(word)
    if number is not None:
        yield (terms.number(number),), _cost_as_number(word)
    if number and number in YEARS:
        yield (terms.year(number),), AS_YEAR
        yield (terms.number(number % 100),), AS_SHORT_YEAR
    if is_digits(word):
        return
    yield (terms.letters(word),), 0
    if word.isascii() and number is None:
        yield from ((found, AS_INITIALS) for found in _as_initials(word))


def _cost_as_number(word: str) -> float:
    if is_digits(word):
        return 0
    return X_AS_TEN if word == "x" else AS_OTHER_NUMERAL


def _as_initials(word: str) -> Iterator[tuple[str, ...]]:
    if len(word) in INITIALS_LENGTHS:
        yield (terms.initials(word),)
    for length in INITIALS_LENGTHS:
        if numeral := ROMAN.get(word[length:]):
            yield terms.initials(word[:length]), terms.number(numeral)


def _without_longer_forms(alternatives: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Whatever starts with "halflife" starts with "half", so the database need not look twice."""
    singles = [terms_[0] for terms_ in alternatives if len(terms_) == 1]
    return [
        each
        for each in alternatives
        if not any(each[0] != single and each[0].startswith(single) for single in singles)
    ]
