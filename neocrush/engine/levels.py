"""Reading and validating the board, goal and limits of a puzzle or a member's level."""

import re
from collections.abc import Sequence

from neocrush.engine.board import COLOURS, SIZE, TIME, Board, parse_board, position, power_of
from neocrush.engine.goals import GOAL_SUBJECTS, Goal
from neocrush.engine.player import Setup, Swap, begin, play
from neocrush.engine.runs import find_runs, has_legal_swap

MAX_MOVES = 99
MAX_TARGETS = {"score": 1_000_000, "collect": 2_000, "chain": 20}
MAX_TARGET = 1_000
_GEM = re.compile(rf"\*|[{COLOURS}][bhvtx]?")


class BadLevel(ValueError):
    def __init__(self, part: str, reason: str) -> None:
        super().__init__(reason)
        self.part = part


def read_board(rows: Sequence[str], *, timed: bool) -> Board:
    if len(rows) != SIZE:
        raise BadLevel("board", f"A board has {SIZE} rows, and this one has {len(rows)}.")
    for number, written in enumerate(rows, 1):
        _check_row(number, written.split())
    board = parse_board(rows)
    if runs := find_runs(board):
        row, column = (index + 1 for index in position(runs[0][0]))
        reason = f"Three of a colour are already in line, from row {row}, column {column}."
        raise BadLevel("board", reason)
    if not has_legal_swap(board):
        raise BadLevel("board", "No swap on this board makes a match.")
    if not timed and TIME in map(power_of, board):
        raise BadLevel("board", "A time gem needs a time limit.")
    return board


def _check_row(number: int, gems: list[str]) -> None:
    if len(gems) != SIZE:
        raise BadLevel("board", f"Row {number} has {len(gems)} gems, and needs {SIZE}.")
    for gem in gems:
        if not _GEM.fullmatch(gem):
            raise BadLevel("board", f"Row {number} has {gem[:8]!a}, which is no gem.")


def check_goal(goal: Goal, *, timed: bool) -> None:
    if goal.kind not in GOAL_SUBJECTS or goal.kind == "damage":
        raise BadLevel("goal", f"There is no goal called {goal.kind[:20]!a}.")
    if goal.of not in GOAL_SUBJECTS[goal.kind]:
        raise BadLevel("goal", f"A {goal.kind} goal cannot be of {goal.of[:20]!a}.")
    most = MAX_TARGETS.get(goal.kind, MAX_TARGET)
    if not 1 <= goal.target <= most:
        raise BadLevel("goal", f"The target of a {goal.kind} goal runs from 1 to {most:,}.")
    if goal.of == "time" and not timed:
        raise BadLevel("goal", "Time gems fall only in a level with a time limit.")


def check_move_limit(move_limit: int | None, *, timed: bool) -> None:
    if move_limit is None and not timed:
        raise BadLevel("move_limit", "A level needs a move limit, a time limit or both.")
    if move_limit is not None and not 1 <= move_limit <= MAX_MOVES:
        raise BadLevel("move_limit", f"A move limit runs from 1 to {MAX_MOVES}.")


def check_solution(setup: Setup) -> None:
    player = begin(setup)
    for number, swap in enumerate(setup.terms.solution, 1):
        if player.ending:
            raise BadLevel("solution", f"The game is over before swap {number}.")
        outcome = play(player, Swap(*swap, 0))
        if not outcome.legal:
            raise BadLevel("solution", f"Swap {number} of the solution makes no match.")
        player = outcome.player
    if player.ending != "goal":
        raise BadLevel("solution", "The solution does not reach the goal.")
