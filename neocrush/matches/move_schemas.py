"""A swap and what it did, as the API and the socket show it."""

from typing import Any, Literal

from typing_extensions import TypedDict

from crosshoc_site.foundation.web.schemas import iso_time
from neocrush.engine.board import format_board, position
from neocrush.engine.player import Outcome, Swap
from neocrush.matches.duel_schemas import NOT_A_DUEL, OfDuel
from neocrush.matches.guidance import Hint, ProgressOut, hint_for, progress_of
from neocrush.matches.models import Match, Seat


class Played(OfDuel):
    """What one swap did."""

    seq: int
    legal: bool
    steps: list[dict[str, Any]]
    bonus: int
    score: int
    board: list[str]
    reshuffled: bool
    synergy: str | None
    streak: int
    doubledMoves: int
    progress: ProgressOut | None


Where = TypedDict("Where", {"from": list[int], "to": list[int], "atMs": int})


class Frame(Played, Where):
    pass


class PlayOut(Frame):
    """Somebody else's swap, with the board that it was made on."""

    type: Literal["play"]
    seatId: int
    before: list[str]


class MoveOut(Played, Hint):
    type: Literal["move"]
    userId: int | None
    endsAt: str | None


def played(outcome: Outcome, of_duel: OfDuel = NOT_A_DUEL) -> Played:
    player, steps = outcome.player, outcome.steps
    return {
        "seq": player.seq,
        "legal": bool(steps),
        "steps": [step.as_json() for step in steps],
        "bonus": outcome.bonus,
        "score": player.score,
        "board": format_board(player.board),
        "reshuffled": outcome.reshuffled,
        "synergy": outcome.synergy or None,
        "streak": player.streak,
        "doubledMoves": player.doubled_moves,
        "progress": progress_of(player.setup.terms, player),
        **of_duel,
    }


def framed(swap: Swap, done: Played) -> Frame:
    return {"from": position(swap.source), "to": position(swap.target), "atMs": swap.at_ms, **done}


def play_out(seat_id: int, before: list[str], swap: Swap, done: Played) -> PlayOut:
    return {"type": "play", "seatId": seat_id, "before": before, **framed(swap, done)}


def move_out(game: Match, seat: Seat, outcome: Outcome, done: Played) -> MoveOut:
    player = outcome.player
    return {
        "type": "move",
        **done,
        "userId": seat.user_id,
        "endsAt": iso_time(seat.ends_at),
        **hint_for(game, player.board if game.hints and not player.ending else None, player),
    }
