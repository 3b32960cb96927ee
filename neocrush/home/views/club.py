"""A club's overview, which gathers its feed, standings, game nights, championships and goals."""

from typing import Any

from django.core.paginator import Paginator
from django.http.response import HttpResponseBase
from django.utils import timezone

from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.web.http import PageRequest
from crosshoc_site.foundation.web.periods import open_at
from neocrush.activities.views.challenges import goal_context
from neocrush.clubs.access import Readers
from neocrush.clubs.models import Club, PostKind
from neocrush.clubs.services import nights
from neocrush.clubs.views import club_page, club_region
from neocrush.ranked.models import PlayerStats
from neocrush.ranked.services import leaderboards
from neocrush.ranked.views import CLOCKS, leaderboard_context
from neocrush.tournaments.views import championships_of

FEED_LENGTH, LEADERS_SHOWN, FEW = 8, 10, 3


@club_region("neocrush/home/club_live.html")
def overview_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    posts = club.posts.select_related("user").order_by("-posted_at", "-id")
    news = Paginator(posts.filter(kind=PostKind.NEWS), FEED_LENGTH)
    announcements = Paginator(posts.filter(kind=PostKind.ANNOUNCEMENT), FEW)
    records = [
        (label, leaderboards.record(seconds, club)) for seconds, label in sorted(CLOCKS.items())
    ]
    return leaderboard_context(audience, LEADERS_SHOWN, club) | {
        "broadcast": club.broadcasts.on_air(),
        "announcements": announcements.get_page(audience.query.get("announcements")),
        "praise": posts.filter(kind=PostKind.PRAISE)[:FEW],
        "page": news.get_page(audience.query.get("page")),
        "records": [(label, record) for label, record in records if record],
        "honours": _honours(club),
        "nights": nights.upcoming(club),
        "championships": championships_of(club),
        "goals": [goal_context(goal) for goal in club.goals.filter(open_at(timezone.now()))],
    }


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


def overview_page(request: PageRequest, club_id: int) -> HttpResponseBase:
    return club_page(request, club_id, "neocrush/home/club.html", overview_region)
