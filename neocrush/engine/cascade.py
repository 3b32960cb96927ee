"""Resolving one swap, step by step, until the board is at rest."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple, TypeAlias

from neocrush.engine import powers
from neocrush.engine.board import (
    BOMB,
    COLOURS,
    COLUMN_LIGHTNING,
    RAINBOW,
    ROW_LIGHTNING,
    SIZE,
    Board,
    Cell,
    Gem,
    position,
    power_of,
    swapped,
)
from neocrush.engine.runs import find_matches, is_synergy

MAX_STEPS = 50
CELL_POINTS = 10
POWER_GEM_POINTS = 50
FORGE_POINTS = {ROW_LIGHTNING: 40, COLUMN_LIGHTNING: 40, BOMB: 80, RAINBOW: 150}

Refill: TypeAlias = Callable[[int], Gem]
"""Draws the next gem for a column."""


class Step(NamedTuple):
    cleared: dict[Cell, Gem]
    fired: dict[Cell, Gem]
    forged: dict[Cell, Gem]
    points: int
    refill: list[list[Gem]]

    def as_json(self) -> dict[str, Any]:
        return {
            "cleared": [position(cell) for cell in self.cleared],
            "fired": _placed(self.fired),
            "forged": _placed(self.forged),
            "points": self.points,
            "refill": [" ".join(gems) for gems in self.refill],
        }


def _placed(gems: dict[Cell, Gem]) -> list[dict[str, Any]]:
    return [{"at": position(cell), "gem": gem} for cell, gem in sorted(gems.items())]


def resolve_swap(
    board: Board, source: Cell, target: Cell, refill: Refill, *, doubled: bool = False
) -> tuple[list[Step], Board]:
    """Return a swap's steps and the board after them. A miss has no steps."""
    current = swapped(board, source, target)
    cleared, forged = _first_step(current, source, target)
    steps: list[Step] = []
    while cleared and len(steps) < MAX_STEPS:
        gems = {cell: current[cell] for cell in sorted(cleared)}
        fired = {cell: gem for cell, gem in gems.items() if gem not in COLOURS}
        points = _points(cleared, fired, forged) * (len(steps) + 1) * (2 if doubled else 1)
        current, drawn = _fall(current, gems, forged, refill)
        steps.append(Step(gems, fired, forged, points, drawn))
        cleared, forged = _clear_matches(current)
    return steps, current if steps else board


def points_of(steps: list[Step]) -> int:
    return sum(step.points for step in steps)


def _first_step(board: Board, source: Cell, target: Cell) -> tuple[set[Cell], dict[Cell, Gem]]:
    if is_synergy(board[source], board[target]):
        cells = powers.synergy_cells(board, source, target)
        return powers.fire(board, cells, spent=(source, target)), {}
    return _clear_matches(board, swapped_cells=(source, target))


def _clear_matches(
    board: Board, swapped_cells: Collection[Cell] = ()
) -> tuple[set[Cell], dict[Cell, Gem]]:
    cells: set[Cell] = set()
    forged = {}
    for match in find_matches(board):
        cells |= match.cells
        if len(match.cells) > 3 and (gem := powers.forged_gem(board, match)):
            forged[powers.forge_cell(match, swapped_cells)] = gem
    return powers.fire(board, cells) if cells else cells, forged


def _points(cleared: set[Cell], fired: dict[Cell, Gem], forged: dict[Cell, Gem]) -> int:
    forging = sum(FORGE_POINTS[power_of(gem)] for gem in forged.values()) if forged else 0
    return CELL_POINTS * len(cleared) + POWER_GEM_POINTS * len(fired) + forging


def _fall(
    board: Board, cleared: Iterable[Cell], forged: dict[Cell, Gem], refill: Refill
) -> tuple[Board, list[list[Gem]]]:
    """Takes the cleared cells from the top down, so that none has moved before its turn."""
    gems = list(board)
    drawn: list[list[Gem]] = [[], [], [], [], [], [], [], []]
    for cell in cleared:
        if cell in forged:
            gems[cell] = forged[cell]
        else:
            column = cell % SIZE
            gems[column + SIZE : cell + 1 : SIZE] = gems[column:cell:SIZE]
            gems[column] = new = refill(column)
            drawn[column].append(new)
    return tuple(gems), drawn
