from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from crosshoc_site.accounts.authentication import player_or_none
from neocrush.competition import leaderboards
from neocrush.hub import figures
from neocrush.hub.forms import BATTLE_SIZES, OFFERED_MINUTES
from neocrush.hub.pages import page
from neocrush.hub.views.daily import todays
from neocrush.matches.models import DEFAULT_PLAYERS, DEFAULT_SECONDS, Bot
from neocrush.solo.progress import courses_of

TIMEFRAMES: dict[leaderboards.Timeframe, str] = {
    "daily": "Today",
    "weekly": "This week",
    "monthly": "This month",
    "all": "All time",
}
LEADERS_SHOWN = 10


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    player, asked = player_or_none(request), request.GET.get("timeframe", "").lower()
    timeframe: leaderboards.Timeframe = next((name for name in TIMEFRAMES if name == asked), "all")
    context: dict[str, Any] = {
        "times": [(minutes * 60, f"{minutes} min") for minutes in OFFERED_MINUTES],
        "sizes": BATTLE_SIZES,
        "strengths": Bot.choices,
        "chosen": {
            "seconds": request.GET.get("seconds", str(DEFAULT_SECONDS)),
            "players": request.GET.get("players", str(DEFAULT_PLAYERS)),
            "private": request.GET.get("private") == "True",
        },
        "timeframes": TIMEFRAMES.items(),
        "timeframe": timeframe,
        "leaders": leaderboards.leaders(leaderboards.TOTAL, timeframe, LEADERS_SHOWN),
        "courses": courses_of(player),
        "daily": todays(player),
    }
    if player:
        context |= figures.own_figures(player) | {"free_game": figures.free_game_of(player)}
    return page(request, player, "home", context)
