from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from crosshoc_site.accounts.authentication import member_or_none
from crosshoc_site.common.http import PageRequest
from neocrush.clubs.models import Club
from neocrush.competition import leaderboards, seasons
from neocrush.competition.models import Division
from neocrush.competition.stats import stats_of
from neocrush.hub.pages import chosen, explaining_refusals, live_page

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


def leaderboard(request: HttpRequest, limit: int, club: Club | None = None) -> dict[str, Any]:
    """The viewer's own row follows the leaders, if it is not among them."""
    timeframe, by = chosen(request, "timeframe", TIMEFRAMES), chosen(request, "by", MEASURES)
    seconds = chosen(request, "seconds", CLOCKS)
    board = leaderboards.board_for(by, seconds)
    leaders, member = leaderboards.leaders(board, timeframe, limit, club), member_or_none(request)
    if member not in [entry.user for entry in leaders]:
        leaders += filter(None, [leaderboards.entry_of(member, board, timeframe, club)])
    choices = {"timeframe": timeframe, "by": by, "seconds": seconds}
    return choices | {"leaders": leaders, "timeframes": TIMEFRAMES.items()}


@require_safe
def leaderboards_page(request: PageRequest) -> HttpResponse:
    offered = {"measures": MEASURES.items(), "clocks": sorted(CLOCKS.items())}
    return live_page(
        request, "leaderboards", leaderboard(request, chosen(request, "top", LENGTHS)) | offered
    )


@require_safe
@explaining_refusals
def season_page(request: PageRequest) -> HttpResponse:
    season, member = seasons.named(request.GET.get("month", "")), member_or_none(request)
    own = stats_of(member).division if member else Division.BRONZE
    division = Division(chosen(request, "division", [own, *Division.values]))
    context = {
        "season": season,
        "ends_at": seasons.end_of(season.month),
        "divisions": Division.choices,
        "division": division,
        "entries": seasons.table(season, division),
        "archive": seasons.archive().exclude(closed_at=None),
    }
    return live_page(request, "season", context)
