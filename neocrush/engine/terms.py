"""The terms of a game: its board, goal, move limit and boss. Each game stores a copy."""

from dataclasses import dataclass

from neocrush.engine.board import Board, Pair, format_board
from neocrush.engine.bosses import Boss
from neocrush.engine.goals import Goal


@dataclass(frozen=True, slots=True)
class Terms:
    """The defaults are a dealt board, played for points until the clock or the player stops."""

    board: Board | None = None
    goal: Goal | None = None
    move_limit: int | None = None
    plays_on: bool = False
    """Whether the game goes on once its goal is met."""
    boss: Boss | None = None
    drill: str = ""
    """The pattern to hide in a new board after every move."""
    solution: tuple[Pair, ...] = ()
    guided: bool = False
    """Whether the solution's swaps are the only ones allowed."""

    @property
    def rows(self) -> list[str]:
        return format_board(self.board or ())

    @property
    def is_for_final_score(self) -> bool:
        return self.plays_on and self.goal is not None and self.goal.kind == "score"

    def is_met(self, tally: int) -> bool:
        return self.goal is not None and tally >= self.goal.target

    def moves_left(self, legal_moves: int) -> int | None:
        return None if self.move_limit is None else self.move_limit - legal_moves


PLAIN = Terms()
