"""Gems, cells and the notation that boards are written in.

A gem is its own notation ("R", "Ob", "*"), a cell is `row * 8 + column`, and a board is a tuple
of 64 gems, top row first.
"""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import TypeAlias

Gem: TypeAlias = str
Cell: TypeAlias = int
Board: TypeAlias = tuple[Gem, ...]
Gems: TypeAlias = Sequence[Gem]
"""A board, or the list that stands for one while a swap is resolved."""
Pair: TypeAlias = tuple[Cell, Cell]

SIZE = 8
CELLS = range(SIZE * SIZE)

COLOURS = "ROYGBPK"
RAINBOW = "*"
BOMB = "b"
ROW_LIGHTNING = "h"
COLUMN_LIGHTNING = "v"
TIME = "t"
MULTIPLIER = "x"
BLASTS = frozenset({BOMB, ROW_LIGHTNING, COLUMN_LIGHTNING})
COLOUR_NAMES = dict(
    zip(COLOURS, ["red", "orange", "yellow", "green", "blue", "purple", "pink"], strict=True)
)
KINDS = {
    "": "gem",
    ROW_LIGHTNING: "lightning",
    COLUMN_LIGHTNING: "lightning",
    BOMB: "bomb",
    RAINBOW: "rainbow",
    TIME: "time",
    MULTIPLIER: "multiplier",
}
MARKS = BOMB + ROW_LIGHTNING + COLUMN_LIGHTNING + TIME + MULTIPLIER
_WITHOUT_MARKS = str.maketrans("", "", MARKS)
_POSITIONS = [[cell // SIZE, cell % SIZE] for cell in CELLS]
_ROWS = itemgetter(*(slice(start, start + SIZE) for start in CELLS[::SIZE]))


class BadSwap(ValueError):
    """The two cells are off the board or share no edge."""


def power_of(gem: Gem) -> str:
    """Return the gem's mark, `RAINBOW` for a rainbow, or "" for a plain gem."""
    return gem if gem == RAINBOW else gem[1:]


def kind_of(gem: Gem) -> str:
    return KINDS[power_of(gem)]


def colours_of(board: Sequence[Gem]) -> str:
    """Return one letter a cell; a rainbow keeps its star, which equals no colour."""
    return "".join(board).translate(_WITHOUT_MARKS)


def on_board(row: int, column: int) -> bool:
    return 0 <= row < SIZE and 0 <= column < SIZE


def position(cell: Cell) -> list[int]:
    """`[row, column]`, which is shared and so must not be changed."""
    return _POSITIONS[cell]


def positions(cells: Iterable[Cell]) -> list[list[int]]:
    return [_POSITIONS[cell] for cell in cells]


def swap_cells(source: Sequence[int], target: Sequence[int]) -> tuple[Cell, Cell]:
    """Turn two `[row, column]` pairs into cells, if they can be swapped at all."""
    if not (on_board(*source) and on_board(*target)):
        raise BadSwap("Rows and columns run from 0 to 7.")
    if abs(source[0] - target[0]) + abs(source[1] - target[1]) != 1:
        raise BadSwap("The two cells must share an edge.")
    return source[0] * SIZE + source[1], target[0] * SIZE + target[1]


def swapped(board: Board, source: Cell, target: Cell) -> list[Gem]:
    gems = list(board)
    gems[source], gems[target] = gems[target], gems[source]
    return gems


def parse_board(rows: Iterable[str]) -> Board:
    return tuple(" ".join(rows).split())


def format_board(board: Board) -> list[str]:
    return list(map(" ".join, _ROWS(board)))
