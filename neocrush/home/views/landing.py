from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import player_or_none
from crosshoc_site.foundation.web.periods import open_at
from neocrush.events.models import Event
from neocrush.home import player_stats
from neocrush.matches.models import Bot, Match, Mode
from neocrush.pages.shortcuts import render_live
from neocrush.play.forms import room_choices
from neocrush.ranked.views import leaderboard_region
from neocrush.solo.services.progress import courses_of
from neocrush.solo.views.daily import todays

LEADERS_SHOWN = 10


@require_safe
def landing_page(request: HttpRequest) -> HttpResponse:
    player = player_or_none(request)
    context: dict[str, Any] = {
        **room_choices(request.GET),
        "strengths": Bot.choices,
        "courses": courses_of(player),
        "daily": todays(player),
        "events": Event.objects.filter(open_at(timezone.now())).order_by("ends_at"),
    }
    if player:
        context |= player_stats.own_figures(player)
        context["free_game"] = Match.objects.unfinished_by(player).filter(mode=Mode.FREE).first()
    live = leaderboard_region.show(request, limit=LEADERS_SHOWN)
    return render_live(request, "neocrush/home/landing.html", live, **context)
