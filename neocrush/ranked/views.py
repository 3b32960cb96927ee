from functools import cache, partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from crosshoc_site.foundation.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import VISITOR, Audience
from crosshoc_site.foundation.realtime.regions import region
from crosshoc_site.foundation.web.http import PageRequest
from neocrush.clubs.models import Club
from neocrush.matches.choices import CONTEST_MODES
from neocrush.pages.excerpts import excerpt
from neocrush.pages.shortcuts import chosen_option, member_action, page_view, render_live
from neocrush.ranked.models import Division, Ticket
from neocrush.ranked.services import leaderboards, queue, seasons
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
    "duel": "Duel rating",
}
CLOCKS = {120: "2 min", 60: "1 min", 180: "3 min", 300: "5 min"}
LENGTHS = (50, 10, 100)


def leaderboard_context(audience: Audience, limit: int, club: Club | None = None) -> dict[str, Any]:
    """A reader's own row follows the leaders, if it is not among them."""
    query = audience.query
    timeframe = chosen_option(query, "timeframe", TIMEFRAMES)
    by = chosen_option(query, "by", MEASURES)
    seconds = chosen_option(query, "seconds", CLOCKS)
    board = leaderboards.board_for(by, seconds)
    leaders = leaderboards.leaders(board, timeframe, limit, club)
    others = audience.ids - {VISITOR, *(entry.user.pk for entry in leaders)}
    rows = [(entry, audience.ids) for entry in leaders]
    rows += [(e, {e.user.pk}) for e in leaderboards.entries_of(others, board, timeframe, club)]
    choices = {"timeframe": timeframe, "by": by, "seconds": seconds}
    return choices | {"leaders": rows, "timeframes": TIMEFRAMES.items()}


@region("neocrush/ranked/leaderboards_live.html", leaderboards.ROOM)
def leaderboard_region(audience: Audience, limit: int) -> dict[str, Any]:
    return leaderboard_context(audience, limit)


@require_safe
def leaderboards_page(request: PageRequest) -> HttpResponse:
    live = leaderboard_region.show(request, limit=chosen_option(request.GET, "top", LENGTHS))
    offered = {"measures": MEASURES.items(), "clocks": sorted(CLOCKS.items())}
    return render_live(request, "neocrush/ranked/leaderboards.html", live, **offered)


@region("neocrush/ranked/season_live.html", leaderboards.ROOM)
def season_region(audience: Audience, division: int) -> dict[str, Any]:
    season = seasons.named(audience.query.get("month", ""))
    entries = seasons.table(season, division)
    table = excerpt(entries, lambda entry: entry.user_id, audience, LENGTHS[0])
    return {
        "season": season,
        "division": Division(division),
        "table": table,
        "games_needed": seasons.GAMES_TO_RISE,
    }


@page_view
def season_page(request: PageRequest) -> HttpResponse:
    member = member_or_none(request)
    own = stats_of(member).division if member else Division.BRONZE
    division = chosen_option(request.GET, "division", [own, *Division.values])
    live = season_region.show(request, division=division)
    context = {
        "ends_at": seasons.end_of(live.context["season"].month),
        "divisions": Division.choices,
        "archive": seasons.archive().exclude(closed_at=None),
    }
    return render_live(request, "neocrush/ranked/season.html", live, **context)


def queue_context(member: User, ticket: Ticket | None) -> dict[str, Any]:
    """For `queue.html`, the lobby's panel for finding a ranked game."""
    bot = ticket and queue.offered_bot(ticket)
    return {"ticket": ticket, "offered_bot": bot, "stats": cache(partial(stats_of, member))}


@member_action
def seek(request: MemberRequest) -> str:
    if not queue.rated_game_of(request.user):
        queue.join(request.user, chosen_option(request.POST, "mode", dict(CONTEST_MODES)))
    return _game_or_lobby(request)


@member_action
def stop_seeking(request: MemberRequest) -> str:
    queue.leave(request.user)
    return _game_or_lobby(request)


def _game_or_lobby(request: MemberRequest) -> str:
    game = queue.rated_game_of(request.user)
    return game.get_absolute_url() if game else reverse("neocrush:lobby")


@require_POST
@login_required
def keep_seeking(request: MemberRequest) -> HttpResponse:
    """The lobby asks each second. Nothing is redrawn unless there is something new to say."""
    # In this order, since pairing takes the ticket as it makes the game.
    waiting = queue_context(request.user, queue.renew(request.user))
    if game := queue.rated_game_of(request.user):
        return HttpResponseClientRedirect(game.get_absolute_url())
    if waiting["ticket"] and bool(waiting["offered_bot"]) == bool(request.GET.get("offered")):
        return HttpResponse(status=204)
    return render(request, "neocrush/ranked/queue.html", waiting)
