"""The pages that draw on many features: the landing page, a player's, and a club's overview."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import player_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.web.http import PageRequest
from crosshoc_site.foundation.web.periods import open_at
from neocrush.achievements import sharing
from neocrush.activities.views import goal_context
from neocrush.clubs.access import Readers
from neocrush.clubs.models import Club, PostKind
from neocrush.clubs.services import nights
from neocrush.clubs.views import club_page, club_region
from neocrush.events.models import Event
from neocrush.home import player_stats
from neocrush.matches.choices import Bot, Mode
from neocrush.matches.models import SEAT_SCORE, Match
from neocrush.matches.schemas import results_in
from neocrush.pages.shortcuts import chosen_option, render_live
from neocrush.play.forms import room_choices
from neocrush.ranked.models import PlayerStats
from neocrush.ranked.services import leaderboards
from neocrush.ranked.services.stats import stats_of
from neocrush.ranked.views import CLOCKS, leaderboard_context, leaderboard_region
from neocrush.solo.services import daily
from neocrush.solo.services.progress import courses_of
from neocrush.solo.views import daily_context
from neocrush.tournaments.models import Tournament
from neocrush.tournaments.views import championships_of

GAMES_A_PAGE = 15
FEED_LENGTH, LEADERS_SHOWN, FEW = 8, 10, 3
# A phone shows one of these parts of a club's overview at a time.
PARTS = {"news": "News", "coming": "Coming up", "standings": "Standings"}


@require_safe
def landing_page(request: HttpRequest) -> HttpResponse:
    player = player_or_none(request)
    context: dict[str, Any] = {
        **room_choices(request.GET),
        "strengths": Bot.choices,
        "courses": courses_of(player),
        "daily": daily_context(player),
        "events": Event.objects.filter(open_at(timezone.now())).order_by("ends_at"),
    }
    if player:
        context |= player_stats.own_figures(player)
        context["free_game"] = Match.objects.unfinished_by(player).filter(mode=Mode.FREE).first()
    live = leaderboard_region.show(request, limit=LEADERS_SHOWN)
    return render_live(request, "neocrush/home/landing.html", live, **context)


@require_safe
def player_page(request: HttpRequest, user_id: int) -> HttpResponse:
    viewer, shown = player_or_none(request), get_object_or_404(User, pk=user_id, is_active=True)
    if shown.is_guest and shown != viewer:
        raise Http404
    games = Paginator(Match.objects.visible_to(viewer).finished_by(shown), GAMES_A_PAGE)
    listed = games.get_page(request.GET.get("page"))
    record = player_stats.record_against(shown, viewer)
    context = {
        "shown": shown,
        "record": record.items(),
        "overall": sum(record.values(), Counter[str]()),
        "stats": stats_of(shown),
        "page": listed,
        "history": results_in(listed, shown),
        "chart": player_stats.improvement_of(shown, viewer),
        "courses": courses_of(shown),
        "streak": daily.streak_of(shown, daily.today()),
        "unlocks": shown.unlocks.order_by("-unlocked_at"),
        "best_url": shown == viewer and _best_url(shown),
        "mute": viewer and viewer.mutes.filter(other=shown).first(),
    }
    return render(request, "neocrush/home/player.html", context)


def _best_url(player: User) -> str:
    best = sharing.shareable().filter(user=player).order_by(SEAT_SCORE.desc()).first()
    return sharing.score_url(best) if best else ""


@club_region("neocrush/home/club_live.html")
def overview_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    posts = club.posts.select_related("user").order_by("-posted_at", "-id")
    news = Paginator(posts.filter(kind=PostKind.NEWS), FEED_LENGTH)
    announcements = Paginator(posts.filter(kind=PostKind.ANNOUNCEMENT), FEW)
    records = [(CLOCKS[seconds], leaderboards.record(seconds, club)) for seconds in sorted(CLOCKS)]
    return leaderboard_context(audience, LEADERS_SHOWN, club) | {
        "broadcast": club.broadcasts.on_air(),
        "announcements": announcements.get_page(audience.query.get("announcements")),
        "praise": posts.filter(kind=PostKind.PRAISE)[:FEW],
        "page": news.get_page(audience.query.get("page")),
        "records": [(label, record) for label, record in records if record],
        "honours": _honours(club),
        "nights": nights.upcoming(club),
        "championships": (championships := championships_of(club)),
        "open_arena": next((each for each in championships if _is_open_arena(each)), None),
        "parts": PARTS,
        "part": chosen_option(audience.query, "part", PARTS),
        "goals": [goal_context(goal) for goal in club.goals.filter(open_at(timezone.now()))],
    }


def _is_open_arena(tournament: Tournament) -> bool:
    is_on = tournament.check_in_opens <= timezone.now()
    return tournament.is_arena and is_on and not tournament.arena.is_out_of_time


def _honours(club: Club) -> list[tuple[str, Any, str]]:
    stats = PlayerStats.objects.filter(user__in=club.members.values("user")).select_related("user")
    titles = [
        ("Longest win streak", "best_win_streak", "{:,} in a row"),
        ("Most games", "total_games", "{:,} played"),
        ("Highest rating", "rating", "{}"),
    ]
    honours = []
    for title, column, figure in titles:
        eligible = stats.filter(**{"rated_games__gt" if column == "rating" else f"{column}__gt": 0})
        if best := eligible.order_by(f"-{column}", "pk").first():
            honours.append((title, best.user, figure.format(getattr(best, column))))
    return honours


def club_overview(request: PageRequest, club_id: int) -> HttpResponseBase:
    return club_page(request, club_id, "neocrush/home/club.html", overview_region)
