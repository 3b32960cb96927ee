"""A duel's ice and attacks, as the API and the socket show them."""

from collections.abc import Iterable
from typing import Literal

from typing_extensions import TypedDict

from neocrush.engine import duel as rules
from neocrush.engine.board import positions
from neocrush.engine.ice import next_to_freeze
from neocrush.matches.models import Match

Cells = list[list[int]]


class Corner(TypedDict):
    """What is shown of a duellist besides their side."""

    seatId: int
    seq: int
    score: int
    board: list[str]


class IncomingOut(TypedDict):
    amount: int
    landsMs: int


class DuelSideOut(Corner):
    obstacles: Cells
    threatened: Cells
    incoming: list[IncomingOut]
    heat: int
    shards: int
    readyMs: int
    sent: int
    cancelled: int


class DuelOut(TypedDict):
    events: int
    nowMs: int
    doublesMs: int
    knockoutAt: int
    sides: list[DuelSideOut]


class StrikeOut(TypedDict):
    shattered: list[Cells]
    cancelled: int
    sent: int
    rushed: bool


class OfDuel(TypedDict):
    """The fields that a swap has only in a duel."""

    obstacles: Cells | None
    strike: StrikeOut | None
    duel: DuelOut | None


NOT_A_DUEL: OfDuel = {"obstacles": None, "strike": None, "duel": None}
Phase = Literal["sent", "cancelled", "landed"]


class AttackOut(TypedDict):
    type: Literal["attack"]
    phase: Phase
    seatId: int
    targetSeatId: int
    amount: int
    landsAt: str | None
    duel: DuelOut


def _side_out(side: rules.Side, corner: Corner) -> DuelSideOut:
    coming = next_to_freeze(side.ice, side.load - len(side.ice)) if side.incoming else ()
    return {
        **corner,
        "obstacles": positions(side.ice),
        "threatened": positions(coming),
        "incoming": [{"amount": each.amount, "landsMs": each.lands_ms} for each in side.incoming],
        "heat": side.heat,
        "shards": side.shards,
        "readyMs": side.ready_ms,
        "sent": side.sent,
        "cancelled": side.cancelled,
    }


def duel_out(duel: rules.Duel, corners: Iterable[Corner]) -> DuelOut:
    return {
        "events": duel.events,
        "nowMs": duel.now_ms,
        "doublesMs": duel.doubles_ms,
        "knockoutAt": rules.KNOCKOUT_ICE,
        "sides": list(map(_side_out, duel.sides, corners)),
    }


def duel_of(game: Match) -> DuelOut | None:
    return shown_with_seats(game, duel) if (duel := game.duel) else None


def shown_with_seats(game: Match, duel: rules.Duel) -> DuelOut:
    corners: list[Corner] = [
        {"seatId": seat.id, "seq": seat.seq, "score": seat.score, "board": seat.board or []}
        for seat in game.seated
    ]
    return duel_out(duel, corners)


def struck(shown: DuelOut, place: int, strike: rules.Strike) -> OfDuel:
    done: StrikeOut = {
        "shattered": [positions(step) for step in strike.shattered],
        "cancelled": strike.cancelled,
        "sent": strike.sent,
        "rushed": strike.is_rushed,
    }
    return {"obstacles": shown["sides"][place]["obstacles"], "strike": done, "duel": shown}
