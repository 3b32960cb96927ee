"""Everything left to chance: the first board, refills and reshuffles, all drawn from the seed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b, sha256
from typing import TypeVar

from neocrush.engine.board import CELLS, COLOURS, MULTIPLIER, SIZE, TIME, Board, Gem
from neocrush.engine.runs import find_runs, has_legal_swap, legal_swaps

T = TypeVar("T")

MIN_OPENING_SWAPS = 3
SHUFFLE_TRIES = 100
POWER_GEM_ODDS = 100
_COLUMN_NAMES = [b"column%d:%%d" % column for column in range(SIZE)]
_LAST_TO_SECOND = CELLS[:0:-1]
_CHOICES = [cell + 1 for cell in _LAST_TO_SECOND]
_AS_NUMBER = int.from_bytes
# The equally likely new gems, with and without a clock.
_REFILLS = {
    timed: [
        colour + mark
        for mark in [MULTIPLIER, TIME if timed else "", *[""] * (POWER_GEM_ODDS - 2)]
        for colour in COLOURS
    ]
    for timed in (True, False)
}


def seed_hash(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def branch(seed: str, name: str) -> str:
    """Another seed, from which neither this one nor its other branches can be told."""
    return blake2b(name.encode(), key=seed.encode(), digest_size=32).hexdigest()


@lru_cache(4096)
def _keyed(seed: str) -> blake2b:
    """Shared, so only ever copied."""
    return blake2b(key=seed.encode(), digest_size=8)


def _number(keyed: blake2b, name: bytes) -> int:
    hashed = keyed.copy()
    hashed.update(name)
    return _AS_NUMBER(hashed.digest())


class Stream:
    """Numbers from a keyed hash, so that those already seen tell nothing of those to come."""

    def __init__(self, seed: str, name: str, drawn: int = 0) -> None:
        self._keyed = _keyed(seed)
        self._name = name.replace("%", "%%").encode() + b":%d"
        self.drawn = drawn

    def below(self, limit: int) -> int:
        self.drawn += 1
        return _number(self._keyed, self._name % (self.drawn - 1)) % limit

    def below_each(self, limits: Sequence[int]) -> list[int]:
        keyed, name, first = self._keyed, self._name, self.drawn
        self.drawn += len(limits)
        return [_number(keyed, name % n) % limit for n, limit in enumerate(limits, first)]

    def pick(self, choices: Iterable[T], count: int) -> list[T]:
        """Draw different choices, or all of them if there are too few."""
        left = list(choices)
        return [left.pop(self.below(len(left))) for _ in range(min(count, len(left)))]


class Refills:
    """The eight columns' streams of new gems, from as far as each has been drawn."""

    def __init__(self, seed: str, drawn: Iterable[int], *, timed: bool) -> None:
        self._keyed, self._gems, self.drawn = _keyed(seed), _REFILLS[timed], list(drawn)

    def draw(self, column: int) -> Gem:
        number = _number(self._keyed, _COLUMN_NAMES[column] % self.drawn[column])
        self.drawn[column] += 1
        return self._gems[number % len(self._gems)]


def deal(stream: Stream) -> Board:
    """Deal plain gems with no run and a choice of opening swaps."""
    while True:
        board = _deal_without_runs(stream)
        if len(legal_swaps(board)) >= MIN_OPENING_SWAPS:
            return board


def _deal_without_runs(stream: Stream) -> Board:
    gems: list[Gem] = []
    for cell in CELLS:
        allowed = COLOURS
        if cell % SIZE >= 2 and gems[-1] == gems[-2]:
            allowed = allowed.replace(gems[-1], "")
        if cell // SIZE >= 2 and gems[-SIZE] == gems[-2 * SIZE]:
            allowed = allowed.replace(gems[-SIZE], "")
        gems.append(allowed[stream.below(len(allowed))])
    return tuple(gems)


def reshuffle(board: Board, stream: Stream) -> Board:
    """Rearrange the same gems into a playable board, or deal anew if they will not have it."""
    for _ in range(SHUFFLE_TRIES):
        board = _shuffled(board, stream)
        if not find_runs(board) and has_legal_swap(board):
            return board
    return deal(stream)


def _shuffled(board: Board, stream: Stream) -> Board:
    gems = list(board)
    for last, other in zip(_LAST_TO_SECOND, stream.below_each(_CHOICES), strict=True):
        gems[last], gems[other] = gems[other], gems[last]
    return tuple(gems)
