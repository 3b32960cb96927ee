from collections.abc import Callable
from typing import Literal
from uuid import UUID

from django.http import HttpRequest
from django.utils import timezone
from ninja import Router, Status
from pydantic import Field

from crosshoc_site.accounts.authentication import ANYONE, MemberRequest, member_or_none
from crosshoc_site.accounts.models import User
from crosshoc_site.common.errors import BadInput, WrongState
from crosshoc_site.common.schemas import Input, Output
from neocrush.engine.board import position
from neocrush.matches import models, services, swaps
from neocrush.matches.models import Game, Move
from neocrush.matches.schemas import GameOut, MoveOut, game_out
from neocrush.play.protocol import SwapIn
from neocrush.play.settle import settle

router = Router(tags=["neo crush"], by_alias=True)

MODES = {"quick_play": "practice", "multiplayer": "battle"}


class NewGame(Input):
    game_type: Literal["quick_play", "multiplayer"]
    max_players: int = Field(models.DEFAULT_PLAYERS, ge=1, le=models.MAX_PLAYERS)
    time_limit: int = Field(models.DEFAULT_SECONDS, ge=models.MIN_SECONDS, le=models.MAX_SECONDS)
    mode: str | None = None
    private: bool = False
    hints: bool = False


class ScoreIn(Input):
    score: int
    gems_matched: int
    combos_created: int
    power_ups_used: int


class RecordedSwap(Output):
    user_id: int | None
    seq: int
    source: list[int] = Field(serialization_alias="from")
    target: list[int] = Field(serialization_alias="to")
    at_ms: int


class ReplayOut(Output):
    seed: str
    rules_version: int
    moves: list[RecordedSwap]


def _shown(game: Game, user: User | None) -> GameOut:
    if game.needs_settling:
        # The ticker would do it in a moment, but the caller may ask for their figures sooner.
        settle(game.pk)
    return game_out(game, user.pk if user else None)


def _create(user: User, body: NewGame) -> Game:
    if body.mode not in (None, MODES[body.game_type]):
        raise BadInput.in_field("mode", f"The mode of {body.game_type} is {MODES[body.game_type]}.")
    if body.game_type == "quick_play":
        return services.start_practice(
            user, time_limit=body.time_limit, private=body.private, hints=body.hints
        )
    if body.hints:
        raise BadInput.in_field("hints", "Hints are for solo games only.")
    if body.max_players < 2:
        raise BadInput.in_field("maxPlayers", "A battle is for 2 to 8 players.")
    return services.open_battle(
        user, time_limit=body.time_limit, max_players=body.max_players, private=body.private
    )


@router.post("/games", response={201: GameOut})
def create_game(request: MemberRequest, body: NewGame) -> Status[GameOut]:
    return Status(201, _shown(_create(request.user, body), request.user))


@router.get("/games/{uuid:game_id}", auth=ANYONE, response=GameOut)
def get_game(request: HttpRequest, game_id: UUID) -> GameOut:
    user = member_or_none(request)
    return _shown(services.visible_game(game_id, user), user)


def _add_action(action: Callable[[UUID, User], Game]) -> None:
    name = action.__name__

    @router.post(
        f"/games/{{uuid:game_id}}/{name}",
        response=GameOut,
        operation_id=f"{name}_game",
        url_name=f"{name}_game",
        summary=name.title(),
    )
    def act(request: MemberRequest, game_id: UUID) -> GameOut:
        return _shown(action(game_id, request.user), request.user)


for _action in (services.join, services.start, services.leave, services.pause, services.resume):
    _add_action(_action)


@router.post("/games/{uuid:game_id}/moves", response=MoveOut)
def make_move(request: MemberRequest, game_id: UUID, body: SwapIn) -> MoveOut:
    return swaps.record_swap(body.request(game_id, request.user.pk, timezone.now()))


@router.post("/games/{uuid:game_id}/score", response=GameOut)
def declare_score(request: MemberRequest, game_id: UUID, body: ScoreIn) -> GameOut:
    game = services.declare_score(game_id, request.user, services.Figures(**dict(body)))
    return _shown(game, request.user)


@router.get("/games/{uuid:game_id}/replay", auth=ANYONE, response=ReplayOut)
def get_replay(request: HttpRequest, game_id: UUID) -> ReplayOut:
    game = services.visible_game(game_id, member_or_none(request))
    if not game.is_over:
        raise WrongState("The seed stays secret until the game is over.")
    user_ids = {seat.pk: seat.user_id for seat in game.seats.all()}
    moves = [
        RecordedSwap(
            user_id=user_ids[move.seat_id],
            seq=move.seq,
            source=position(move.source),
            target=position(move.target),
            at_ms=move.at_ms,
        )
        for move in Move.objects.filter(seat__in=user_ids).order_by("at_ms", "seq", "seat")
    ]
    return ReplayOut(seed=game.seed, rules_version=game.rules_version, moves=moves)
