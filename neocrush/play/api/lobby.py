from uuid import UUID

from django.http import HttpRequest
from ninja import Router

from crosshoc_site.foundation.accounts.authentication import ANYONE, member_or_none
from crosshoc_site.foundation.realtime.audience import VISITOR
from crosshoc_site.foundation.web.schemas import Output
from neocrush.matches.models import Match
from neocrush.play import lobby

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
