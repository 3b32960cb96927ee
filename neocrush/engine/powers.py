"""Which match makes which power gem, and which cells each power gem clears."""

from collections.abc import Collection, Iterable

from neocrush.engine.board import (
    BLASTS,
    BOMB,
    CELLS,
    COLOURS,
    COLUMN_LIGHTNING,
    RAINBOW,
    ROW_LIGHTNING,
    SIZE,
    Cell,
    Gem,
    Gems,
    colours_of,
    power_of,
)
from neocrush.engine.runs import GemMatch


def forged_gem(board: Gems, match: GemMatch) -> Gem | None:
    longest = max(len(run) for run in match.runs)
    run = match.runs[0]
    colour = board[run[0]][0]
    if longest >= 5:
        return RAINBOW
    if len(match.runs) > 1:
        return colour + BOMB
    if longest == 4:
        return colour + (ROW_LIGHTNING if run.step == 1 else COLUMN_LIGHTNING)
    return None


def forge_cell(match: GemMatch, swapped_cells: Collection[Cell]) -> Cell:
    def preference(cell: Cell) -> tuple[bool, int, int, int]:
        runs_through = sum(cell in run for run in match.runs)
        return cell in swapped_cells, runs_through, cell // SIZE, -cell

    return max(match.cells, key=preference)


def _around(centre: Cell, rows: int, columns: int) -> set[Cell]:
    """Return the cells at most `rows` above or below `centre` and `columns` to either side."""
    row, column = divmod(centre, SIZE)
    return {
        r * SIZE + c
        for r in range(max(row - rows, 0), min(row + rows + 1, SIZE))
        for c in range(max(column - columns, 0), min(column + columns + 1, SIZE))
    }


def _cross(centre: Cell, reach: int) -> set[Cell]:
    return _around(centre, reach, SIZE) | _around(centre, SIZE, reach)


_BLAST_REACH = {BOMB: (1, 1), ROW_LIGHTNING: (0, SIZE), COLUMN_LIGHTNING: (SIZE, 0)}


def _blast(power: str, cell: Cell) -> set[Cell]:
    return _around(cell, *_BLAST_REACH[power])


def _of_colour(board: Gems, colour: str) -> set[Cell]:
    return {cell for cell, gem in enumerate(board) if gem[0] == colour}


def _hit_by(board: Gems, cell: Cell) -> set[Cell]:
    power = power_of(board[cell])
    if power == RAINBOW:
        # max() keeps the first of equals, which gives the tie order R O Y G B P K.
        return _of_colour(board, max(COLOURS, key=colours_of(board).count))
    return _blast(power, cell) if power in BLASTS else set()


def fire(board: Gems, cells: Iterable[Cell], spent: Collection[Cell] = ()) -> set[Cell]:
    """Return `cells` and all that their power gems hit in turn; `spent` gems add no blast."""
    cleared = set(cells)
    waiting = [cell for cell in cleared if board[cell] not in COLOURS]
    while waiting:
        cell = waiting.pop()
        if cell not in spent:
            newly_hit = _hit_by(board, cell) - cleared
            cleared |= newly_hit
            waiting.extend(newly_hit)
    return cleared


def synergy_cells(board: Gems, source: Cell, target: Cell) -> set[Cell]:
    """Return what two swapped power gems clear by themselves."""
    gems = board[source], board[target]
    if RAINBOW in gems:
        partner = gems[1] if gems[0] == RAINBOW else gems[0]
        return {source, target} | _rainbow_synergy(board, partner)
    bombs = sum(power_of(gem) == BOMB for gem in gems)
    return _around(target, 2, 2) if bombs == 2 else _cross(target, reach=bombs)


def _rainbow_synergy(board: Gems, partner: Gem) -> set[Cell]:
    if partner == RAINBOW:
        return set(CELLS)
    cells = _of_colour(board, partner[0])
    if power_of(partner) in BLASTS:
        return cells.union(*(_blast(power_of(partner), cell) for cell in cells))
    return cells
