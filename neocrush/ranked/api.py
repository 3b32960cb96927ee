from typing import Annotated

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from crosshoc_site.foundation.accounts.authentication import (
    ANYONE,
    MEMBER,
    MemberRequest,
    member_or_none,
    player_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import NotAllowed
from crosshoc_site.foundation.web.schemas import Output, Time
from neocrush.clubs.access import clubs_of, look_up
from neocrush.home import figures
from neocrush.matches.models import DEFAULT_SECONDS, MAX_SECONDS, MIN_SECONDS
from neocrush.matches.schemas import GameOut, game_out
from neocrush.ranked.services import leaderboards
from neocrush.ranked.services.stats import stats_of

router = Router(tags=["neo crush"], by_alias=True, auth=ANYONE)


class EntryOut(Output):
    rank: int
    user_id: int
    name: str
    avatar_url: str
    score: int


class LeaderboardOut(Output):
    entries: list[EntryOut]
    you: EntryOut | None


class ClubOut(Output):
    id: int
    name: str
    role: str


class ClubsOut(Output):
    clubs: list[ClubOut]


class StatsOut(Output):
    total_games: int
    total_score: int
    high_score: int
    average_score: int
    gems_matched: int
    combos_created: int
    win_streak: int
    best_win_streak: int
    rating: int
    provisional: bool
    division: int
    last_played: Time | None


class HistoryOut(Output):
    games: list[GameOut]


@router.get("/leaderboard", response=LeaderboardOut)
def get_leaderboard(
    request: HttpRequest,
    timeframe: leaderboards.Timeframe = "all",
    limit: Annotated[int, Query(ge=1, le=100)] = 50,
    by: leaderboards.Measure = "total",
    seconds: Annotated[
        int, Query(alias="timeLimit", ge=MIN_SECONDS, le=MAX_SECONDS)
    ] = DEFAULT_SECONDS,
    club_id: Annotated[int | None, Query(alias="club", ge=1)] = None,
) -> LeaderboardOut:
    access = look_up(club_id, member_or_none(request)) if club_id else None
    if access and not access.can_see:
        raise NotAllowed("That club's standings are for its members.")
    club = access.club if access else None
    board = leaderboards.board_for(by, seconds)
    member = member_or_none(request)
    own = next(
        iter(leaderboards.entries_of([member.pk] if member else [], board, timeframe, club)), None
    )
    return LeaderboardOut(
        entries=[
            _entry_out(entry) for entry in leaderboards.leaders(board, timeframe, limit, club)
        ],
        you=_entry_out(own) if own else None,
    )


def _entry_out(entry: leaderboards.LeaderboardRow) -> EntryOut:
    user = entry.user
    return EntryOut(
        rank=entry.rank,
        user_id=user.pk,
        name=user.name,
        avatar_url=user.avatar_url,
        score=entry.score,
    )


@router.get("/clubs/mine", auth=MEMBER, response=ClubsOut)
def get_own_clubs(request: MemberRequest) -> ClubsOut:
    own = clubs_of(request.user)
    return ClubsOut(clubs=[ClubOut(id=m.club_id, name=m.club.name, role=m.role) for m in own])


@router.get("/stats/{user_id}", response=StatsOut)
def get_stats(request: HttpRequest, user_id: int) -> StatsOut:
    return StatsOut.model_validate(stats_of(get_object_or_404(User, pk=user_id)))


@router.get("/games/history/{user_id}", response=HistoryOut)
def get_history(
    request: HttpRequest, user_id: int, limit: Annotated[int, Query(ge=1, le=100)] = 20
) -> HistoryOut:
    viewer = player_or_none(request)
    games = figures.history_of(get_object_or_404(User, pk=user_id), viewer)[:limit]
    return HistoryOut(games=[game_out(game, viewer.pk if viewer else None) for game in games])
