"""Resolving one swap, step by step, until the board is at rest."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from neocrush.engine import powers
from neocrush.engine.board import (
    BOMB,
    CELLS,
    COLOURS,
    COLUMN_LIGHTNING,
    RAINBOW,
    ROW_LIGHTNING,
    SIZE,
    Board,
    Cell,
    Gem,
    Gems,
    position,
    positions,
    power_of,
    swapped,
)
from neocrush.engine.runs import find_runs, is_synergy, matches_of

MAX_STEPS = 50
CELL_POINTS = 10
POWER_GEM_POINTS = 50
FORGE_POINTS = {ROW_LIGHTNING: 40, COLUMN_LIGHTNING: 40, BOMB: 80, RAINBOW: 150}

Refill: TypeAlias = Callable[[int], Gem]
"""Draws the next gem for a column."""
Clearing: TypeAlias = tuple[Sequence[Cell], dict[Cell, Gem]]
"""The cells to clear, top first so that none has moved before its turn, and what is forged."""
_PLAIN_GEMS = frozenset(COLOURS)


class Step(NamedTuple):
    cleared: dict[Cell, Gem]
    fired: dict[Cell, Gem]
    forged: dict[Cell, Gem]
    points: int
    refill: list[list[Gem]]

    def as_json(self) -> dict[str, Any]:
        return {
            "cleared": positions(self.cleared),
            "fired": _placed(self.fired) if self.fired else [],
            "forged": _placed(self.forged) if self.forged else [],
            "points": self.points,
            "refill": list(map(" ".join, self.refill)),
        }


def _placed(gems: dict[Cell, Gem]) -> list[dict[str, Any]]:
    return [{"at": position(cell), "gem": gem} for cell, gem in sorted(gems.items())]


def resolve_swap(
    board: Board, source: Cell, target: Cell, refill: Refill, *, doubled: bool = False
) -> tuple[list[Step], Board]:
    """Return a swap's steps and the board after them. A miss has no steps."""
    gems = swapped(board, source, target)
    cells, forged = _first_step(gems, source, target)
    steps: list[Step] = []
    while cells and len(steps) < MAX_STEPS:
        weight = (len(steps) + 1) * (2 if doubled else 1)
        steps.append(_take_step(gems, cells, forged, weight, refill))
        cells, forged = _clear_matches(gems)
    return steps, tuple(gems) if steps else board


def points_of(steps: list[Step]) -> int:
    return sum(step.points for step in steps)


def after_fall(cells: Iterable[Cell], step: Step) -> list[Cell]:
    """Where the gems in these cells lie after a step, less those that it cleared."""
    falls = [0] * len(CELLS)
    for gap in step.cleared.keys() - step.forged.keys():
        for above in range(gap % SIZE, gap, SIZE):
            falls[above] += SIZE
    return [cell + falls[cell] for cell in cells if cell not in step.cleared]


def _first_step(board: Gems, source: Cell, target: Cell) -> Clearing:
    if is_synergy(board[source], board[target]):
        cells = powers.synergy_cells(board, source, target)
        return sorted(powers.fire(board, cells, spent=(source, target))), {}
    return _clear_matches(board, (source, target))


def _clear_matches(board: Gems, swapped_cells: Collection[Cell] = ()) -> Clearing:
    if not (runs := find_runs(board)):
        return (), {}
    if len(runs) == 1 and len(run := runs[0]) == 3:
        # Most steps are a plain three, which forges and fires nothing.
        first, second, third = run
        if board[first] == board[second] == board[third] in _PLAIN_GEMS:
            return run, {}
    cells: set[Cell] = set()
    forged = {}
    for match in matches_of(runs):
        cells |= match.cells
        if len(match.cells) > 3 and (gem := powers.forged_gem(board, match)):
            forged[powers.forge_cell(match, swapped_cells)] = gem
    return sorted(powers.fire(board, cells)), forged


def _take_step(
    gems: list[Gem], cells: Sequence[Cell], forged: dict[Cell, Gem], weight: int, refill: Refill
) -> Step:
    """It changes `gems`."""
    cleared, fired, points = {}, {}, CELL_POINTS * len(cells)
    drawn: list[list[Gem]] = [[], [], [], [], [], [], [], []]
    for cell in cells:
        cleared[cell] = gem = gems[cell]
        if gem not in _PLAIN_GEMS:
            fired[cell] = gem
            points += POWER_GEM_POINTS
        if cell in forged:
            gems[cell] = forged[cell]
            points += FORGE_POINTS[power_of(forged[cell])]
        else:
            column = cell % SIZE
            gems[column + SIZE : cell + 1 : SIZE] = gems[column:cell:SIZE]
            gems[column] = new = refill(column)
            drawn[column].append(new)
    return Step(cleared, fired, forged, points * weight, drawn)
