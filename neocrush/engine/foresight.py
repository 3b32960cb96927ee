"""What a swap would clear, not counting gems yet to fall in. For bots, hints and the coach."""

from collections.abc import Collection
from dataclasses import dataclass

from neocrush.engine import player as engine
from neocrush.engine.board import Board, Cell, Pair
from neocrush.engine.cascade import Step, points_of, resolve_swap
from neocrush.engine.goals import Goal
from neocrush.engine.runs import is_synergy, legal_swaps, synergy_of

UNKNOWN = "?"
"""Stands in for every new gem, and matches nothing."""


@dataclass(frozen=True, slots=True)
class Option:
    swap: Pair
    steps: list[Step]
    synergy: str

    @property
    def points(self) -> int:
        return points_of(self.steps)


def foresee(board: Board, swap: Pair) -> Option:
    steps, _ = resolve_swap(board, *swap, refill=lambda _: UNKNOWN)
    return Option(swap, steps, synergy_of(board[swap[0]], board[swap[1]]))


def distinct_swaps(board: Board, locked: Collection[Cell] = ()) -> list[Pair]:
    """Only for a synergy does it matter which gem is moved onto which."""
    swaps = legal_swaps(board, locked)
    return swaps + [(b, a) for a, b in swaps if is_synergy(board[a], board[b])]


def best_option(board: Board, goal: Goal | None = None, locked: Collection[Cell] = ()) -> Option:
    def worth(option: Option) -> tuple[int, int]:
        gain = goal.tally_after(0, option.steps, option.synergy, option.points) if goal else 0
        return gain, option.points

    return max((foresee(board, swap) for swap in distinct_swaps(board, locked)), key=worth)


def next_of_solution(setup: engine.Setup, board: Board, legal_moves: int) -> Pair | None:
    """Nothing, unless the player is on its path."""
    terms = setup.terms
    if legal_moves < len(terms.solution):
        path = [engine.Swap(*swap, 0) for swap in terms.solution[:legal_moves]]
        if terms.guided or engine.replay(engine.begin(setup), path).board == board:
            return terms.solution[legal_moves]
    return None


def hint(setup: engine.Setup, board: Board, legal_moves: int, locked: Collection[Cell]) -> Pair:
    """The solution's next swap while the player is on its path, and otherwise the best in sight."""
    goal = None if setup.terms.boss else setup.terms.goal
    return next_of_solution(setup, board, legal_moves) or best_option(board, goal, locked).swap
