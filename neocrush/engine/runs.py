"""Finding runs and matches, and the swaps that would make one."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from neocrush.engine import bitboard
from neocrush.engine.board import (
    BLASTS,
    CELLS,
    RAINBOW,
    SIZE,
    Board,
    Cell,
    Gem,
    Pair,
    colours_of,
    kind_of,
    on_board,
)

_LINES = [CELLS[start : start + SIZE] for start in CELLS[::SIZE]]
_LINES += [CELLS[column::SIZE] for column in range(SIZE)]


class Run(NamedTuple):
    cells: tuple[Cell, ...]

    @property
    def is_row(self) -> bool:
        return self.cells[1] - self.cells[0] == 1


class Match(NamedTuple):
    """Runs that share a cell."""

    runs: tuple[Run, ...]
    cells: frozenset[Cell]


def find_runs(board: Board) -> list[Run]:
    return [Run(tuple(cells)) for cells in bitboard.runs(bitboard.of(board))]


def find_matches(board: Board) -> list[Match]:
    matches: list[Match] = []
    for run in find_runs(board):
        joined = Match((run,), frozenset(run.cells))
        for crossed in [match for match in matches if match.cells & joined.cells]:
            matches.remove(crossed)
            joined = Match(crossed.runs + joined.runs, crossed.cells | joined.cells)
        matches.append(joined)
    return matches


def is_synergy(first: Gem, second: Gem) -> bool:
    return RAINBOW in (first, second) or (first[1:] in BLASTS and second[1:] in BLASTS)


def synergy_of(first: Gem, second: Gem) -> str:
    """Name a synergy, as in "bomb+lightning" or "rainbow+gem". Any other swap gives ""."""
    if not is_synergy(first, second):
        return ""
    order = ["rainbow", "bomb", "lightning", "gem"]
    kinds = [kind if kind in order else "gem" for kind in (kind_of(first), kind_of(second))]
    return "+".join(sorted(kinds, key=order.index))


def neighbours(cell: Cell) -> list[Cell]:
    row, column = divmod(cell, SIZE)
    around = [(row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)]
    return [r * SIZE + c for r, c in around if on_board(r, c)]


def _near_runs() -> Iterator[tuple[Cell, Cell, Cell, Cell]]:
    """Yield every way to complete three in a line: two that stay, one that moves, and its gap."""
    for line in _LINES:
        for start in range(SIZE - 2):
            three = line[start : start + 3]
            for gap in three:
                first, second = (cell for cell in three if cell != gap)
                for mover in neighbours(gap):
                    if mover not in three:
                        yield first, second, mover, gap


_NEAR_RUNS = tuple(_near_runs())
_EDGES = tuple((cell, other) for cell in CELLS for other in neighbours(cell) if cell < other)


def each_legal_swap(board: Board) -> Iterator[Pair]:
    """As they are found, and some of them twice."""
    colours = colours_of(board)
    for first, second, mover, gap in _NEAR_RUNS:
        if colours[first] == colours[second] == colours[mover]:
            yield min(mover, gap), max(mover, gap)
    for cell, other in _EDGES:
        if is_synergy(board[cell], board[other]):
            yield cell, other


def legal_swaps(board: Board, locked: Collection[Cell] = ()) -> list[Pair]:
    """List each legal swap of a board at rest once, lower cell first."""
    pairs = set(each_legal_swap(board))
    return sorted(pair for pair in pairs if pair[0] not in locked and pair[1] not in locked)


def has_legal_swap(board: Board) -> bool:
    return bitboard.has_easy_swap(bitboard.of(board)) or any(each_legal_swap(board))
