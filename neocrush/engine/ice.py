"""A duel's obstacle. Ice holds gems in place and never changes them.

So a swap that made a match before ice landed makes the same match after it.
"""

from collections.abc import Collection
from itertools import islice
from typing import TypeAlias

from neocrush.engine.board import CELLS, SIZE, Board, Cell
from neocrush.engine.cascade import Step, after_fall
from neocrush.engine.runs import legal_swaps, neighbours

Ice: TypeAlias = tuple[Cell, ...]
"""The frozen cells, in order."""

# The lowest row first, and each row from its ends inwards.
_RISING = sorted(CELLS, key=lambda cell: (-(cell // SIZE), -abs(2 * (cell % SIZE) - SIZE + 1)))
_NEIGHBOURS = [neighbours(cell) for cell in CELLS]


def next_to_freeze(ice: Collection[Cell], amount: int) -> list[Cell]:
    return list(islice((cell for cell in _RISING if cell not in ice), amount))


def shatter(ice: Ice, steps: list[Step], *, beside: bool) -> tuple[Ice, list[Ice]]:
    """Return the ice that a move leaves, and what each step breaks: on its gems, or beside too."""
    broken = []
    for step in steps:
        reached = set(step.cleared)
        if ice and beside:
            reached.update(*(_NEIGHBOURS[cell] for cell in step.cleared))
        broken.append(tuple(cell for cell in ice if cell in reached))
        ice = tuple(sorted(after_fall([cell for cell in ice if cell not in reached], step)))
    return ice, broken


def leaving_a_swap(ice: Ice, board: Board) -> Ice:
    """If every legal swap is frozen, the highest thaws."""
    swaps = legal_swaps(board) if ice else []
    if not swaps or any(one not in ice and other not in ice for one, other in swaps):
        return ice
    return tuple(cell for cell in ice if cell not in swaps[0])
