from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal, get_args

from django.db.models import F, QuerySet, RowRange, Window
from django.db.models.functions import LastValue, Rank
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import rooms
from neocrush.clubs.models import Club
from neocrush.engine.results import ranks
from neocrush.matches.models import Match
from neocrush.ranked.models import Standing

Timeframe = Literal["daily", "weekly", "monthly", "all", "season"]
Measure = Literal["total", "best", "rating", "duel"]

TOTAL, RATING, DUEL_RATING = "total", "rating", "duel"
ROOM = "leaderboards"


def best_in(time_limit: int) -> str:
    return f"best:{time_limit}"


def board_for(by: Measure, time_limit: int) -> str:
    return best_in(time_limit) if by == "best" else by


def period_of(timeframe: Timeframe, moment: datetime) -> str:
    day = moment.astimezone(UTC).date()
    month, monday = day.replace(day=1), day - timedelta(day.weekday())
    first_days = {"daily": day, "weekly": monday, "monthly": month, "season": month}
    return timeframe if timeframe == "all" else f"{timeframe}:{first_days[timeframe]}"


@dataclass(frozen=True)
class LeaderboardRow:
    rank: int
    user: User
    score: int


def _standings(board: str, timeframe: Timeframe, club: Club | None) -> QuerySet[Standing]:
    period = period_of(timeframe, timezone.now())
    # Not a join, which would look up every player on the way down to a rank.
    banned = User.objects.filter(is_banned=True)
    everyone = Standing.objects.filter(board=board, period=period).exclude(user__in=banned)
    return everyone.filter(user__in=club.members.values("user")) if club else everyone


def leaders(
    board: str, timeframe: Timeframe, limit: int, club: Club | None = None
) -> list[LeaderboardRow]:
    standings = _standings(board, timeframe, club).select_related("user")
    top = list(standings.order_by("-score", "id")[:limit])
    places = ranks([(True, standing.score) for standing in top])
    return [LeaderboardRow(rank, s.user, s.score) for rank, s in zip(places, top, strict=True)]


def entries_of(
    user_ids: Collection[int], board: str, timeframe: Timeframe, club: Club | None = None
) -> list[LeaderboardRow]:
    """In one pass down the board, as far as the lowest of them."""
    standings = _standings(board, timeframe, club)
    if not (own := list(standings.filter(user__id__among=list(user_ids)).select_related("user"))):
        return []
    by_score = F("score").desc()
    ranked = standings.filter(score__gte=min(each.score for each in own)).annotate(
        rank=Window(Rank(), order_by=by_score),
        # As a window's column it is filtered on after the ranking, and not before.
        row=Window(LastValue("pk"), order_by=by_score, frame=RowRange(0, 0)),
    )
    theirs = {each.pk: each for each in own}
    found = ranked.filter(row__in=theirs).order_by("rank", "pk").values_list("pk", "rank", "score")
    return [LeaderboardRow(rank, theirs[pk].user, score) for pk, rank, score in found]


def enter_score(user_id: int, score: int, game: Match) -> None:
    """Count a result on every board that it belongs to. Hold the lock on the player's stats."""
    if not (game.time_limit and game.finished_at):
        return
    boards = [TOTAL, best_in(game.time_limit)]
    timeframes = [each for each in get_args(Timeframe) if game.rated or each != "season"]
    periods = [period_of(timeframe, game.finished_at) for timeframe in timeframes]
    own = Standing.objects.filter(user_id=user_id, board__in=boards, period__in=periods)
    before = {(standing.board, standing.period): standing.score for standing in own}

    def after(board: str, period: str) -> int:
        old = before.get((board, period), 0)
        return old + score if board == TOTAL else max(old, score)

    scores = [(board, period, after(board, period)) for board in boards for period in periods]
    _store(user_id, scores)


def enter_rating(user_id: int, rating: int, board: str = RATING) -> None:
    now = timezone.now()
    _store(user_id, [(board, period_of(each, now), rating) for each in get_args(Timeframe)])


def _store(user_id: int, scores: list[tuple[str, str, int]]) -> None:
    Standing.objects.bulk_create(
        [Standing(user_id=user_id, board=b, period=p, score=score) for b, p, score in scores],
        update_conflicts=True,
        unique_fields=["board", "period", "user"],
        update_fields=["score"],
    )
    rooms.changed(ROOM)


def record(time_limit: int, club: Club | None = None) -> LeaderboardRow | None:
    return next(iter(leaders(best_in(time_limit), "all", 1, club)), None)
