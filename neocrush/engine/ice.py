"""A duel's obstacle. Ice holds gems in place and never changes them.

So a swap that made a match before ice landed makes the same match after it.
"""

from collections.abc import Collection
from itertools import filterfalse, islice
from typing import TypeAlias

from neocrush.engine.board import CELLS, SIZE, Board, Cell
from neocrush.engine.cascade import Step, after_fall
from neocrush.engine.runs import has_legal_swap, legal_swaps, neighbours

Ice: TypeAlias = tuple[Cell, ...]
"""The frozen cells, in order."""

# The lowest row first, and each row from its ends inwards.
_RISING = sorted(CELLS, key=lambda cell: (-(cell // SIZE), -abs(2 * (cell % SIZE) - SIZE + 1)))
_NEIGHBOURS = [neighbours(cell) for cell in CELLS]


def next_to_freeze(ice: Collection[Cell], amount: int) -> list[Cell]:
    return list(islice(filterfalse(set(ice).__contains__, _RISING), amount))


def shatter(ice: Ice, steps: list[Step], *, beside: bool) -> tuple[Ice, list[Ice]]:
    """Return the ice that a move leaves, and what each step breaks: on its gems, or beside too."""
    if not ice:
        return ice, [()] * len(steps)
    broken, left = [], set(ice)
    for step in steps:
        reached = set(step.cleared)
        if beside:
            reached.update(*map(_NEIGHBOURS.__getitem__, step.cleared))
        broken.append(tuple(sorted(left & reached)))
        left = set(after_fall(left - reached, step))
    return tuple(sorted(left)), broken


def leaving_a_swap(ice: Ice, board: Board) -> Ice:
    """If every legal swap is frozen, the highest thaws."""
    if not ice or has_legal_swap(board, ice) or not (swaps := legal_swaps(board)):
        return ice
    return tuple(cell for cell in ice if cell not in swaps[0])
