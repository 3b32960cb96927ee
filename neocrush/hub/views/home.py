from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import player_or_none
from crosshoc_site.foundation.web.periods import open_at
from neocrush.events.models import Event
from neocrush.hub import figures
from neocrush.hub.forms import room_choices
from neocrush.hub.pages import live_page
from neocrush.hub.views.daily import todays
from neocrush.hub.views.rankings import top
from neocrush.matches.models import Bot
from neocrush.solo.progress import courses_of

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
