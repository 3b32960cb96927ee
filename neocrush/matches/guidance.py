"""The goal, the progress towards it and the hint, as the API and the socket send them."""

from typing import Protocol

from typing_extensions import TypedDict

from crosshoc_site.foundation.web.schemas import Output
from neocrush.engine import foresight
from neocrush.engine.board import Board, position
from neocrush.engine.bosses import Fight
from neocrush.engine.runs import legal_swaps
from neocrush.engine.terms import Terms
from neocrush.matches.models import Match

SwapCells = list[list[int]]


class PlayerState(Protocol):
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


class Hint(TypedDict):
    hint: SwapCells | None
    possibleMatches: int | None


def challenge_of(title: str, terms: Terms) -> ChallengeOut | None:
    if not (goal := terms.goal):
        return None
    boss = BossOut(mechanic=foe.mechanic, phases=len(foe.phases)) if (foe := terms.boss) else None
    shown = GoalOut.from_object(goal, text=str(goal))
    return ChallengeOut(title=title, goal=shown, move_limit=terms.move_limit, boss=boss)


def progress_of(terms: Terms, state: PlayerState) -> ProgressOut | None:
    if not terms.goal:
        return None
    return ProgressOut(
        tally=state.tally,
        legal_moves=state.legal_moves,
        moves_left=terms.moves_left(state.legal_moves),
        fight=_fight_out(state.fight) if state.fight else None,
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


def hint_for(game: Match, board: Board | None, state: PlayerState) -> Hint:
    """Empty unless the game has hints."""
    if not (game.hints and board):
        return {"hint": None, "possibleMatches": None}
    locked = state.fight.locked if state.fight else ()
    swap = foresight.hint(game.setup, board, state.legal_moves, locked)
    return {
        "hint": [position(cell) for cell in swap],
        "possibleMatches": len(legal_swaps(board, locked)),
    }
