from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import player_or_none
from crosshoc_site.foundation.web.periods import open_at
from neocrush.events.models import Event
from neocrush.home import figures
from neocrush.matches.models import Bot
from neocrush.pages.shortcuts import live_page
from neocrush.play.forms import room_choices
from neocrush.ranked.views import top
from neocrush.solo.services.progress import courses_of
from neocrush.solo.views.daily import todays

LEADERS_SHOWN = 10


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    player = player_or_none(request)
    context: dict[str, Any] = {
        **room_choices(request.GET),
        "strengths": Bot.choices,
        "courses": courses_of(player),
        "daily": todays(player),
        "events": Event.objects.filter(open_at(timezone.now())).order_by("ends_at"),
    }
    if player:
        context |= figures.own_figures(player) | {"free_game": figures.free_game_of(player)}
    return live_page(request, "home", top.show(request, limit=LEADERS_SHOWN), context)
