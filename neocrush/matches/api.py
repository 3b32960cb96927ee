from typing import Annotated
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from crosshoc_site.foundation.accounts.authentication import ANYONE, player_or_none
from crosshoc_site.foundation.web.schemas import Output
from neocrush.engine.board import position
from neocrush.matches import duel_replays, replays, services
from neocrush.matches.models import Move, Seat
from neocrush.matches.notation import read_swaps

router = Router(tags=["neo crush"], by_alias=True, auth=ANYONE)

SeatId = Annotated[int | None, Query(alias="seatId")]


class RecordedSwap(Output):
    user_id: int | None
    seat_id: int
    seq: int
    source: list[int] = Field(serialization_alias="from")
    target: list[int] = Field(serialization_alias="to")
    at_ms: int


class ReplayOut(Output):
    seed: str
    rules_version: int
    moves: list[RecordedSwap]


class CoachOut(Output):
    moments: list[replays.MomentOut]


@router.get("/games/{uuid:game_id}/replay", response=ReplayOut)
def get_replay(request: HttpRequest, game_id: UUID) -> ReplayOut:
    game = services.visible_game(game_id, player_or_none(request))
    replays.check_public(game)
    user_ids = {seat.pk: seat.user_id for seat in game.seats.all()}
    moves = [
        RecordedSwap.from_object(
            move,
            user_id=user_ids[move.seat_id],
            source=position(move.source),
            target=position(move.target),
        )
        for move in Move.objects.filter(seat__in=user_ids).order_by("at_ms", "seq", "seat")
    ]
    return ReplayOut(seed=game.seed, rules_version=game.rules_version, moves=moves)


@router.get("/games/{uuid:game_id}/duel", response=duel_replays.CourseOut)
def get_duel(request: HttpRequest, game_id: UUID) -> duel_replays.CourseOut:
    """A finished duel's swaps and landings, in order."""
    game = services.visible_game(game_id, player_or_none(request))
    replays.check_public(game)
    return duel_replays.course_of(game)


def _seat(request: HttpRequest, game_id: UUID, seat_id: int | None) -> Seat:
    viewer = player_or_none(request)
    game = services.visible_game(game_id, viewer)
    return replays.replayed_seat(game, seat_id, viewer.pk if viewer else None)


@router.get("/games/{uuid:game_id}/frames", response=replays.FramesOut)
def get_frames(
    request: HttpRequest,
    game_id: UUID,
    seat_id: SeatId = None,
    after: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> replays.FramesOut:
    return replays.frames_of(_seat(request, game_id, seat_id), after)


@router.get("/games/{uuid:game_id}/review", response=CoachOut)
def get_review(request: HttpRequest, game_id: UUID, seat_id: SeatId = None) -> CoachOut:
    return CoachOut(moments=replays.review_of(_seat(request, game_id, seat_id)))


@router.get("/games/{uuid:game_id}/review/{int:seq}", response=replays.RetryOut)
def retry_move(
    request: HttpRequest, game_id: UUID, seq: int, swap: str, seat_id: SeatId = None
) -> replays.RetryOut:
    seat = _seat(request, game_id, seat_id)
    return replays.retry(seat, seq, read_swaps(swap, field="swap")[0])
