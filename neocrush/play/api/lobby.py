from datetime import date
from typing import Annotated
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router

from crosshoc_site.foundation.accounts.authentication import ANYONE, MemberRequest, member_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import VISITOR
from crosshoc_site.foundation.web.schemas import Output, Time
from neocrush.matches.models import Match
from neocrush.play import lobby
from neocrush.ranked.models import Division
from neocrush.ranked.services import queue, seasons

router = Router(tags=["neo crush"], by_alias=True)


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


class QueueOut(Output):
    waiting_since: Time | None
    offered_bot: str | None
    game_id: UUID | None


class SeasonEntryOut(MemberOut):
    division: int
    place: int | None
    points: int
    games: int
    rating: int
    movement: int


class SeasonOut(Output):
    month: date
    closed: bool
    entries: list[SeasonEntryOut]


def _listed(games: list[Match]) -> list[ListedGame]:
    copied = ListedGame.model_fields.keys() - {"players"}
    return [
        ListedGame(
            players=[seat.name for seat in game.seats.all()],
            **{name: getattr(game, name) for name in copied},
        )
        for game in games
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


def _queue_out(user: User) -> QueueOut:
    ticket, game = queue.ticket_of(user), queue.rated_game_of(user)
    return QueueOut(
        waiting_since=ticket.joined_at if ticket else None,
        offered_bot=queue.offered_bot(ticket) if ticket else None,
        game_id=game.pk if game else None,
    )


@router.post("/queue", response=QueueOut)
def seek_game(request: MemberRequest) -> QueueOut:
    """Ask every few seconds until there is a `gameId`. A place lapses after ten."""
    if not queue.rated_game_of(request.user):
        queue.join(request.user)
    return _queue_out(request.user)


@router.delete("/queue", response=QueueOut)
def leave_queue(request: MemberRequest) -> QueueOut:
    queue.leave(request.user)
    return _queue_out(request.user)


@router.get("/season", auth=ANYONE, response=SeasonOut)
def get_season(
    request: HttpRequest, month: Annotated[str, Query(pattern=r"^(\d{4}-\d\d)?$")] = ""
) -> SeasonOut:
    season = seasons.named(month)
    copied = SeasonEntryOut.model_fields.keys() - {"name"}
    entries = [
        SeasonEntryOut(name=entry.user.name, **{name: getattr(entry, name) for name in copied})
        for division in reversed(Division)
        for entry in seasons.table(season, division)
    ]
    return SeasonOut(month=season.month, closed=bool(season.closed_at), entries=entries)
