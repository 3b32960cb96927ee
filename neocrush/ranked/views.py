from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.realtime.audience import VISITOR, Audience
from crosshoc_site.foundation.realtime.regions import region
from crosshoc_site.foundation.web.http import PageRequest
from neocrush.clubs.models import Club
from neocrush.pages.excerpts import excerpt
from neocrush.pages.shortcuts import chosen, explaining_refusals, live_page
from neocrush.ranked.models import Division
from neocrush.ranked.services import leaderboards, seasons
from neocrush.ranked.services.stats import stats_of

# The first of each is the default.
TIMEFRAMES: dict[leaderboards.Timeframe, str] = {
    "all": "All time",
    "daily": "Today",
    "weekly": "This week",
    "monthly": "This month",
    "season": "Season",
}
MEASURES: dict[leaderboards.Measure, str] = {
    "total": "Total points",
    "best": "Best game",
    "rating": "Rating",
}
CLOCKS = {120: "2 min", 60: "1 min", 180: "3 min", 300: "5 min"}
LENGTHS = (50, 10, 100)


def leaderboard(audience: Audience, limit: int, club: Club | None = None) -> dict[str, Any]:
    """A reader's own row follows the leaders, if it is not among them."""
    query = audience.query
    timeframe, by = chosen(query, "timeframe", TIMEFRAMES), chosen(query, "by", MEASURES)
    seconds = chosen(query, "seconds", CLOCKS)
    board = leaderboards.board_for(by, seconds)
    leaders = leaderboards.leaders(board, timeframe, limit, club)
    others = audience.ids - {VISITOR, *(entry.user.pk for entry in leaders)}
    rows = [(entry, audience.ids) for entry in leaders]
    rows += [(e, {e.user.pk}) for e in leaderboards.entries_of(others, board, timeframe, club)]
    choices = {"timeframe": timeframe, "by": by, "seconds": seconds}
    return choices | {"leaders": rows, "timeframes": TIMEFRAMES.items()}


@region("neocrush/ranked/leaderboards_live.html", leaderboards.ROOM)
def top(audience: Audience, limit: int) -> dict[str, Any]:
    return leaderboard(audience, limit)


@require_safe
def leaderboards_page(request: PageRequest) -> HttpResponse:
    live = top.show(request, limit=chosen(request.GET, "top", LENGTHS))
    offered = {"measures": MEASURES.items(), "clocks": sorted(CLOCKS.items())}
    return live_page(request, "leaderboards", live, offered)


@region("neocrush/ranked/season_live.html", leaderboards.ROOM)
def season_table(audience: Audience, division: int) -> dict[str, Any]:
    season = seasons.named(audience.query.get("month", ""))
    entries = seasons.table(season, division)
    table = excerpt(entries, lambda entry: entry.user_id, audience, LENGTHS[0])
    return {
        "season": season,
        "division": Division(division),
        "table": table,
        "games_needed": seasons.GAMES_TO_RISE,
    }


@require_safe
@explaining_refusals
def season_page(request: PageRequest) -> HttpResponse:
    member = member_or_none(request)
    own = stats_of(member).division if member else Division.BRONZE
    live = season_table.show(
        request, division=chosen(request.GET, "division", [own, *Division.values])
    )
    context = {
        "ends_at": seasons.end_of(live.context["season"].month),
        "divisions": Division.choices,
        "archive": seasons.archive().exclude(closed_at=None),
    }
    return live_page(request, "season", live, context)
