from collections.abc import Callable
from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Query, Router, Status
from pydantic import Field

from crosshoc_site.foundation.accounts.authentication import (
    ANYONE,
    MEMBER,
    PLAYER,
    MemberRequest,
    member_or_none,
    player_for,
    player_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import VISITOR
from crosshoc_site.foundation.web.refusals import BadInput
from crosshoc_site.foundation.web.schemas import MAX_ID, Input, Output, Text
from neocrush.matches import choices, computer, services, swaps
from neocrush.matches.delay import game_as_seen
from neocrush.matches.models import Match
from neocrush.matches.move_schemas import MoveOut
from neocrush.matches.schemas import MatchOut, game_out
from neocrush.play import lobby
from neocrush.play.protocol import SwapIn
from neocrush.play.settle import settled
from neocrush.play.starting import GameOptions, join, rematch, start_game
from neocrush.tournaments import services as tournaments
from neocrush.tournaments.models import Tournament
from neocrush.tournaments.schemas import TournamentOut, tournament_out

# The first of each is the default.
MODES = {"quick_play": choices.SOLO_MODES, "multiplayer": choices.MULTIPLAYER_MODES}


router = Router(tags=["neo crush"], by_alias=True, auth=PLAYER)

Strength = Literal["easy", "medium", "hard"]


class NewGame(Input):
    game_type: Literal["quick_play", "multiplayer", "tournament"]
    max_players: int = Field(choices.DEFAULT_PLAYERS, ge=1, le=choices.MAX_PLAYERS)
    time_limit: int = Field(choices.DEFAULT_SECONDS, ge=choices.MIN_SECONDS, le=choices.MAX_SECONDS)
    mode: str | None = None
    challenge: Text | int = ""
    private: bool = False
    hints: bool = False
    bots: list[Strength] = Field([], max_length=choices.MAX_PLAYERS)
    opponent_id: int | None = Field(None, ge=1, le=MAX_ID)
    rated: bool = False
    even_odds: bool = False
    club: int | None = Field(None, ge=1)

    def knockout(self, organiser: User) -> Tournament:
        if self.max_players < 2:
            raise BadInput.in_field("maxPlayers", "A tournament needs two players or more.")
        mode = choices.Mode.DUEL if self.mode == choices.Mode.DUEL else choices.Mode.BATTLE
        name = f"Knockout of {self.max_players}"
        club = tournaments.club_for(organiser, self.club)
        return Tournament(
            name=name,
            club=club,
            mode=mode,
            max_players=self.max_players,
            time_limit=self.time_limit,
        )

    def as_options(self) -> GameOptions:
        modes = MODES[self.game_type]
        if self.mode not in (None, *modes):
            raise BadInput.in_field("mode", f"{self.game_type} has these: {', '.join(modes)}.")
        is_pair = self.mode == choices.Mode.DUEL and "max_players" not in self.model_fields_set
        return GameOptions(
            mode=self.mode or modes[0],
            challenge=str(self.challenge),
            time_limit=self.time_limit,
            private=self.private,
            hints=self.hints,
            max_players=2 if is_pair else self.max_players,
            bots=tuple(self.bots),
            opponent_id=self.opponent_id,
            rated=self.rated,
            even_odds=self.even_odds,
        )


class NewBot(Input):
    strength: Strength


class ScoreIn(Input):
    score: int
    gems_matched: int
    combos_created: int
    power_ups_used: int


def _shown(game: Match, user: User | None) -> MatchOut:
    return game_as_seen(settled(game), user.pk if user else None)


@router.post("/games", response={201: MatchOut | TournamentOut})
def create_game(request: MemberRequest, body: NewGame) -> Status[MatchOut | TournamentOut]:
    if body.game_type == "tournament":
        knockout = tournaments.create(request.user, body.knockout(request.user))
        return Status(201, tournament_out(knockout, request.user))
    return Status(201, _shown(start_game(player_for(request), body.as_options()), request.user))


@router.get("/games/{uuid:game_id}", auth=ANYONE, response=MatchOut)
def get_game(request: HttpRequest, game_id: UUID) -> MatchOut:
    user = player_or_none(request)
    return _shown(services.visible_game(game_id, user), user)


def _add_action(action: Callable[[UUID, User], Match], auth: object = PLAYER) -> None:
    name = action.__name__

    @router.post(
        f"/games/{{uuid:game_id}}/{name}",
        auth=auth,
        response=MatchOut,
        operation_id=f"{name}_game",
        url_name=f"{name}_game",
        summary=name.title(),
    )
    def act(request: MemberRequest, game_id: UUID) -> MatchOut:
        return _shown(action(game_id, request.user), request.user)


_add_action(join, MEMBER)
_add_action(rematch)
_add_action(services.team)
for _action in (services.start, services.leave, services.pause, services.resume, services.hints):
    _add_action(_action)


@router.post("/games/{uuid:game_id}/decline", auth=MEMBER, response={204: None})
def decline(request: MemberRequest, game_id: UUID) -> None:
    services.decline(game_id, request.user)


@router.post("/games/{uuid:game_id}/bots", response=MatchOut)
def add_bot(request: MemberRequest, game_id: UUID, body: NewBot) -> MatchOut:
    return _shown(computer.add_bot(game_id, request.user, body.strength), request.user)


@router.delete("/games/{uuid:game_id}/bots/{int:seat_id}", response=MatchOut)
def remove_bot(request: MemberRequest, game_id: UUID, seat_id: int) -> MatchOut:
    return _shown(computer.remove_bot(game_id, request.user, seat_id), request.user)


@router.post("/games/{uuid:game_id}/moves", response=MoveOut)
def make_move(request: MemberRequest, game_id: UUID, body: SwapIn) -> MoveOut:
    return swaps.record_swap(body.request(game_id, request.user.pk, timezone.now()))


@router.post("/games/{uuid:game_id}/score", response=MatchOut)
def declare_score(request: MemberRequest, game_id: UUID, body: ScoreIn) -> MatchOut:
    counts = body.gems_matched, body.combos_created, body.power_ups_used
    return _shown(services.declare_score(game_id, request.user, body.score, counts), request.user)


class HistoryOut(Output):
    games: list[MatchOut]


@router.get("/games/history/{user_id}", auth=ANYONE, response=HistoryOut)
def get_history(
    request: HttpRequest, user_id: int, limit: Annotated[int, Query(ge=1, le=100)] = 20
) -> HistoryOut:
    viewer = player_or_none(request)
    games = Match.objects.visible_to(viewer).finished_by(get_object_or_404(User, pk=user_id))
    return HistoryOut(games=[game_out(g, viewer.pk if viewer else None) for g in games[:limit]])


class ListedGame(Output):
    id: UUID
    name: str
    mode: str
    rated: bool
    host_id: int | None
    time_limit: int | None
    max_players: int
    players: list[str]


class MemberOut(Output):
    user_id: int
    name: str


class LobbyOut(Output):
    rooms: list[ListedGame]
    games: list[ListedGame]
    invitations: list[ListedGame]
    online: list[MemberOut]
    online_count: int


def _listed(games: list[Match]) -> list[ListedGame]:
    return [
        ListedGame.from_object(game, players=[s.name for s in game.seats.all()]) for game in games
    ]


@router.get("/lobby", auth=ANYONE, response=LobbyOut)
def get_lobby(request: HttpRequest) -> LobbyOut:
    member = member_or_none(request)
    seen = lobby.overview({member.pk if member else VISITOR})
    shown = {
        name: [each for each, readers in seen[name] if readers]
        for name in ("rooms", "games", "online")
    }
    return LobbyOut(
        rooms=_listed(shown["rooms"]),
        games=_listed(shown["games"]),
        invitations=_listed(lobby.invitations_of(member) if member else []),
        online=[MemberOut(user_id=user.pk, name=user.name) for user in shown["online"]],
        online_count=seen["online_count"],
    )
