"""The format of a level, whether a member sends it or it ships in `fixtures/neocrush/`."""

from typing import Annotated

from pydantic import Field

from crosshoc_site.foundation.web.schemas import Input, Text
from neocrush.engine import levels
from neocrush.engine.goals import Goal
from neocrush.engine.terms import Terms
from neocrush.matches.choices import MAX_SECONDS, MIN_SECONDS
from neocrush.solo.models import MAX_TITLE_LENGTH


class GoalIn(Input):
    kind: Text
    target: int
    of: Text = ""

    def read(self) -> Goal:
        return Goal(self.kind, self.target, self.of)


class LevelIn(Input):
    title: Text
    board: Annotated[list[Text], Field(max_length=100)]
    goal: GoalIn
    move_limit: int | None = None
    time_limit: int | None = None

    def read(self) -> Terms:
        """Raises BadLevel, with the reason."""
        timed, goal = self.time_limit is not None, self.goal.read()
        if not (0 < len(self.title.strip()) <= MAX_TITLE_LENGTH and self.title.isprintable()):
            reason = f"A title is one line of 1 to {MAX_TITLE_LENGTH} characters."
            raise levels.BadLevel("title", reason)
        if self.time_limit is not None and not MIN_SECONDS <= self.time_limit <= MAX_SECONDS:
            reason = f"A time limit runs from {MIN_SECONDS} to {MAX_SECONDS:,} seconds."
            raise levels.BadLevel("time_limit", reason)
        board = levels.read_board(self.board, timed=timed)
        levels.check_goal(goal, timed=timed)
        levels.check_move_limit(self.move_limit, timed=timed)
        return Terms(board, goal, self.move_limit)
