"""What a player is told besides board and score: the goal, how far it has come, and hints."""

from typing import Any, Protocol

from crosshoc_site.foundation.web.schemas import Output
from neocrush.engine import foresight
from neocrush.engine.board import Board, position
from neocrush.engine.bosses import Fight
from neocrush.engine.runs import legal_swaps
from neocrush.engine.terms import Terms
from neocrush.matches.models import Match

SwapCells = list[list[int]]


class Standing(Protocol):
    """A player in the engine, or the copy that a seat keeps."""

    @property
    def legal_moves(self) -> int: ...
    @property
    def tally(self) -> int: ...
    @property
    def fight(self) -> Fight | None: ...


class GoalOut(Output):
    kind: str
    of: str
    target: int
    text: str


class BossOut(Output):
    mechanic: str
    phases: int


class ChallengeOut(Output):
    title: str
    goal: GoalOut
    move_limit: int | None
    boss: BossOut | None


class FightOut(Output):
    phase: int
    moves_to_attack: int
    attacks: int
    locked: list[list[int]]
    shielded: list[str]
    stolen_seconds: int


class ProgressOut(Output):
    tally: int
    legal_moves: int
    moves_left: int | None
    fight: FightOut | None


def challenge_of(title: str, terms: Terms) -> ChallengeOut | None:
    if not (goal := terms.goal):
        return None
    boss = BossOut(mechanic=foe.mechanic, phases=len(foe.phases)) if (foe := terms.boss) else None
    shown = GoalOut(kind=goal.kind, of=goal.of, target=goal.target, text=str(goal))
    return ChallengeOut(title=title, goal=shown, move_limit=terms.move_limit, boss=boss)


def progress_of(terms: Terms, standing: Standing) -> ProgressOut | None:
    if not terms.goal:
        return None
    return ProgressOut(
        tally=standing.tally,
        legal_moves=standing.legal_moves,
        moves_left=terms.moves_left(standing.legal_moves),
        fight=_fight_out(standing.fight) if standing.fight else None,
    )


def _fight_out(fight: Fight) -> FightOut:
    return FightOut(
        phase=fight.phase + 1,
        moves_to_attack=fight.moves_to_attack,
        attacks=fight.attacks,
        locked=[position(cell) for cell in fight.locked],
        shielded=list(fight.shielded),
        stolen_seconds=fight.stolen_ms // 1000,
    )


def hint_for(game: Match, board: Board | None, standing: Standing) -> dict[str, Any]:
    """The fields `hint` and `possible_matches`, which are empty unless the game has hints."""
    if not (game.hints and board):
        return {"hint": None, "possible_matches": None}
    locked = standing.fight.locked if standing.fight else ()
    swap = foresight.hint(game.setup, board, standing.legal_moves, locked)
    return {
        "hint": [position(cell) for cell in swap],
        "possible_matches": len(legal_swaps(board, locked)),
    }
