"""Finding runs and matches, and the swaps that would make one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

from neocrush.engine import bitboard
from neocrush.engine.board import (
    BLASTS,
    COLOURS,
    RAINBOW,
    SIZE,
    Board,
    Cell,
    Gem,
    Pair,
    kind_of,
    on_board,
)

Run: TypeAlias = range
"""Three or more cells of one colour in a line. A row's step is 1."""

_BLAST_GEMS = {colour + mark for colour in COLOURS for mark in BLASTS}


class GemMatch(NamedTuple):
    """Runs that share a cell."""

    runs: tuple[Run, ...]
    cells: frozenset[Cell]


def find_runs(board: Sequence[Gem]) -> list[Run]:
    return bitboard.runs(bitboard.of(board))


def matches_of(runs: list[Run]) -> list[GemMatch]:
    matches: list[GemMatch] = []
    for run in runs:
        joined = GemMatch((run,), frozenset(run))
        for crossed in [match for match in matches if match.cells & joined.cells]:
            matches.remove(crossed)
            joined = GemMatch(crossed.runs + joined.runs, crossed.cells | joined.cells)
        matches.append(joined)
    return matches


def is_synergy(first: Gem, second: Gem) -> bool:
    return RAINBOW in (first, second) or (first in _BLAST_GEMS and second in _BLAST_GEMS)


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


def _synergies(board: Board) -> set[Pair]:
    powers = [cell for cell, gem in enumerate(board) if gem == RAINBOW or gem in _BLAST_GEMS]
    return {
        (min(cell, other), max(cell, other))
        for cell in powers
        for other in neighbours(cell)
        if is_synergy(board[cell], board[other])
    }


def legal_swaps(board: Board, locked: Collection[Cell] = ()) -> list[Pair]:
    """List each legal swap of a board at rest once, lower cell first."""
    across, down = map(bitboard.cells, bitboard.swaps(bitboard.of(board)))
    pairs = {(cell, cell + 1) for cell in across} | {(cell, cell + SIZE) for cell in down}
    pairs |= _synergies(board)
    return sorted(pair for pair in pairs if pair[0] not in locked and pair[1] not in locked)


def has_legal_swap(board: Board, locked: Collection[Cell] = ()) -> bool:
    swaps = bitboard.swaps(bitboard.of(board))
    if any(bitboard.clear_of(locked, *swaps) if locked else swaps):
        return True
    return any(one not in locked and other not in locked for one, other in _synergies(board))
