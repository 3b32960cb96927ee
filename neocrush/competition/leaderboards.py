from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal, get_args

from django.utils import timezone

from crosshoc_site.accounts.models import User
from neocrush.competition.models import Standing
from neocrush.engine.results import ranks

Timeframe = Literal["daily", "weekly", "monthly", "all"]

TOTAL = "total"


def best_in(time_limit: int) -> str:
    return f"best:{time_limit}"


def period_of(timeframe: Timeframe, moment: datetime) -> str:
    day = moment.astimezone(UTC).date()
    first_days = {
        "daily": day,
        "weekly": day - timedelta(day.weekday()),
        "monthly": day.replace(day=1),
    }
    return timeframe if timeframe == "all" else f"{timeframe}:{first_days[timeframe]}"


@dataclass(frozen=True)
class Entry:
    rank: int
    user: User
    score: int


def leaders(board: str, timeframe: Timeframe, limit: int) -> list[Entry]:
    standings = Standing.objects.filter(board=board, period=period_of(timeframe, timezone.now()))
    top = list(standings.select_related("user").order_by("-score", "id")[:limit])
    places = ranks([(True, standing.score) for standing in top])
    return [Entry(rank, each.user, each.score) for rank, each in zip(places, top, strict=True)]


def enter_score(user_id: int, score: int, time_limit: int, finished_at: datetime) -> None:
    """Count a result on every board that it belongs to. Hold the lock on the player's stats."""
    boards = [TOTAL, best_in(time_limit)]
    periods = [period_of(timeframe, finished_at) for timeframe in get_args(Timeframe)]
    own = Standing.objects.filter(user_id=user_id, board__in=boards, period__in=periods)
    before = {(standing.board, standing.period): standing.score for standing in own}

    def after(board: str, period: str) -> Standing:
        old = before.get((board, period), 0)
        new = old + score if board == TOTAL else max(old, score)
        return Standing(board=board, period=period, user_id=user_id, score=new)

    Standing.objects.bulk_create(
        [after(board, period) for board in boards for period in periods],
        update_conflicts=True,
        unique_fields=["board", "period", "user"],
        update_fields=["score"],
    )


def personal_best(user: User, time_limit: int) -> int:
    best = user.standings.filter(board=best_in(time_limit), period="all")
    return best.values_list("score", flat=True).first() or 0


def site_record(time_limit: int) -> Entry | None:
    return next(iter(leaders(best_in(time_limit), "all", limit=1)), None)
