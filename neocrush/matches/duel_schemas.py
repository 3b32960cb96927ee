"""A duel's ice and attacks, as the API and the socket show them."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from crosshoc_site.foundation.web.schemas import Output, Time
from neocrush.engine import duel as rules
from neocrush.engine.board import Cell, position
from neocrush.engine.ice import next_to_freeze
from neocrush.matches.models import Match

Cells = list[list[int]]


class Corner(NamedTuple):
    """What is shown of a duellist besides their side."""

    seat_id: int
    seq: int
    score: int
    board: list[str]


class IncomingOut(Output):
    amount: int
    lands_ms: int


class DuelSideOut(Output):
    seat_id: int
    seq: int
    score: int
    board: list[str]
    obstacles: Cells
    threatened: Cells
    incoming: list[IncomingOut]
    heat: int
    shards: int
    ready_ms: int
    sent: int
    cancelled: int


class DuelOut(Output):
    events: int
    now_ms: int
    doubles_ms: int
    knockout_at: int
    sides: list[DuelSideOut]


class StrikeOut(Output):
    shattered: list[Cells]
    cancelled: int
    sent: int
    rushed: bool


class AttackOut(Output):
    type: Literal["attack"] = "attack"
    phase: Literal["sent", "cancelled", "landed"]
    seat_id: int
    target_seat_id: int
    amount: int
    lands_at: Time | None
    duel: DuelOut


def cells_out(cells: Iterable[Cell]) -> Cells:
    return [position(cell) for cell in cells]


def duel_out(duel: rules.Duel, corners: Iterable[Corner]) -> DuelOut:
    sides = [
        DuelSideOut(
            **corner._asdict(),
            obstacles=cells_out(side.ice),
            threatened=cells_out(next_to_freeze(side.ice, side.load - len(side.ice))),
            incoming=[IncomingOut.from_object(attack) for attack in side.incoming],
            heat=side.heat,
            shards=side.shards,
            ready_ms=side.ready_ms,
            sent=side.sent,
            cancelled=side.cancelled,
        )
        for side, corner in zip(duel.sides, corners, strict=True)
    ]
    return DuelOut.from_object(duel, knockout_at=rules.KNOCKOUT_ICE, sides=sides)


def duel_of(game: Match) -> DuelOut | None:
    return shown_with_seats(game, duel) if (duel := game.duel) else None


def shown_with_seats(game: Match, duel: rules.Duel) -> DuelOut:
    return duel_out(duel, (Corner(s.pk, s.seq, s.score, s.board or []) for s in game.seated))


def struck(shown: DuelOut, place: int, strike: rules.Strike) -> dict[str, Any]:
    """The fields that a swap has only in a duel."""
    done = StrikeOut.from_object(
        strike, shattered=[cells_out(step) for step in strike.shattered], rushed=strike.is_rushed
    )
    return {"obstacles": shown.sides[place].obstacles, "strike": done, "duel": shown}
