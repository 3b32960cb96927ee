from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from crosshoc_site.foundation.accounts.authentication import (
    ANYONE,
    MEMBER,
    MemberRequest,
    member_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import NotAllowed
from crosshoc_site.foundation.web.schemas import Output, Time
from neocrush.clubs.access import look_up
from neocrush.matches.choices import DEFAULT_SECONDS, MAX_SECONDS, MIN_SECONDS
from neocrush.ranked.models import Division
from neocrush.ranked.services import leaderboards, queue, seasons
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
    duel_rating: int
    duel_provisional: bool
    division: int
    last_played: Time | None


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
    own = leaderboards.entries_of([member.pk] if member else [], board, timeframe, club)
    entries = [_entry_out(each) for each in leaderboards.leaders(board, timeframe, limit, club)]
    return LeaderboardOut(entries=entries, you=_entry_out(own[0]) if own else None)


def _entry_out(entry: leaderboards.LeaderboardRow) -> EntryOut:
    user = entry.user
    return EntryOut.from_object(entry, user_id=user.pk, name=user.name, avatar_url=user.avatar_url)


@router.get("/stats/{user_id}", response=StatsOut)
def get_stats(request: HttpRequest, user_id: int) -> StatsOut:
    return StatsOut.model_validate(stats_of(get_object_or_404(User, pk=user_id)))


class QueueOut(Output):
    waiting_since: Time | None
    offered_bot: str | None
    game_id: UUID | None


class SeasonEntryOut(Output):
    user_id: int
    name: str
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


def _queue_out(user: User) -> QueueOut:
    ticket, game = queue.ticket_of(user), queue.rated_game_of(user)
    return QueueOut(
        waiting_since=ticket.joined_at if ticket else None,
        offered_bot=queue.offered_bot(ticket) if ticket else None,
        game_id=game.pk if game else None,
    )


@router.post("/queue", auth=MEMBER, response=QueueOut)
def seek_game(request: MemberRequest, mode: Literal["battle", "duel"] = "battle") -> QueueOut:
    """Ask every few seconds until there is a `gameId`. A place lapses after ten."""
    if not queue.rated_game_of(request.user):
        queue.join(request.user, mode)
    return _queue_out(request.user)


@router.delete("/queue", auth=MEMBER, response=QueueOut)
def leave_queue(request: MemberRequest) -> QueueOut:
    queue.leave(request.user)
    return _queue_out(request.user)


@router.get("/season", response=SeasonOut)
def get_season(
    request: HttpRequest, month: Annotated[str, Query(pattern=r"^(\d{4}-\d\d)?$")] = ""
) -> SeasonOut:
    season = seasons.named(month)
    entries = [
        SeasonEntryOut.from_object(entry, name=entry.user.name)
        for division in reversed(Division)
        for entry in seasons.table(season, division)
    ]
    return SeasonOut(month=season.month, closed=bool(season.closed_at), entries=entries)
