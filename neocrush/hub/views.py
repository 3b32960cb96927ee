from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from crosshoc_site.accounts.authentication import member_or_none
from crosshoc_site.common.errors import NotFound, Refusal
from crosshoc_site.common.forms import problems_of
from crosshoc_site.common.http import PageRequest, see_other, sign_in_first
from neocrush.competition import leaderboards
from neocrush.hub import figures
from neocrush.hub.forms import BATTLE_SIZES, OFFERED_MINUTES, NewGameForm
from neocrush.matches import services
from neocrush.matches.models import DEFAULT_PLAYERS, DEFAULT_SECONDS, Game, Mode, Status
from neocrush.matches.schemas import game_out

TIMEFRAMES: dict[leaderboards.Timeframe, str] = {
    "daily": "Today",
    "weekly": "This week",
    "monthly": "This month",
    "all": "All time",
}
LEADERS_SHOWN = 10


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    asked = request.GET.get("timeframe", "").lower()
    timeframe: leaderboards.Timeframe = next((name for name in TIMEFRAMES if name == asked), "all")
    context: dict[str, Any] = {
        "times": [(minutes * 60, f"{minutes} min") for minutes in OFFERED_MINUTES],
        "sizes": BATTLE_SIZES,
        "chosen": {
            "seconds": request.GET.get("seconds", str(DEFAULT_SECONDS)),
            "players": request.GET.get("players", str(DEFAULT_PLAYERS)),
            "private": request.GET.get("private") == "True",
        },
        "timeframes": TIMEFRAMES.items(),
        "timeframe": timeframe,
        "leaders": leaderboards.leaders(leaderboards.TOTAL, timeframe, LEADERS_SHOWN),
    }
    if user := member_or_none(request):
        context |= figures.own_figures(user)
    return render(request, "neocrush/home.html", context)


@require_POST
def new_game(request: PageRequest) -> HttpResponse:
    form, home_url = NewGameForm(request.POST), reverse("neocrush:home")
    if not form.is_valid():
        for name, problems in problems_of(form).items():
            messages.error(request, f"{name.title()}: {problems[0]}")
        return see_other(home_url)
    choice = form.cleaned_data
    if not (user := member_or_none(request)):
        return sign_in_first(request, then=f"{home_url}?{urlencode(choice)}")
    terms = {"time_limit": choice["seconds"], "private": choice["private"]}
    if choice["mode"] == Mode.PRACTICE:
        # The countdown lets the page load before the clock starts.
        game = services.start_practice(user, countdown=True, **terms)
    else:
        game = services.open_battle(user, max_players=choice["players"], **terms)
    return see_other(game.get_absolute_url())


@never_cache
@require_safe
def game_page(request: HttpRequest, game_id: UUID) -> HttpResponse:
    user = member_or_none(request)
    try:
        game = services.visible_game(game_id, user)
    except NotFound:
        return _invitation(request, game_id)
    context = {
        "game": game,
        "start": {
            "game": game_out(game, user.pk if user else None).as_json(),
            "userId": user.pk if user else None,
            "personalBest": leaderboards.personal_best(user, game.time_limit) if user else 0,
        },
    }
    return render(request, "neocrush/game.html", context)


def _invitation(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """A private room's link admits its holder, but shows no more than that until they join."""
    game = get_object_or_404(Game, pk=game_id)
    is_open = game.status == Status.WAITING and not game.is_solo
    context = {"game": game if is_open else None}
    return render(request, "neocrush/invitation.html", context, status=200 if is_open else 404)


@require_POST
def join(request: PageRequest, game_id: UUID) -> HttpResponse:
    url = reverse("neocrush:game", args=[game_id])
    if not (user := member_or_none(request)):
        return sign_in_first(request, then=url)
    try:
        services.join(game_id, user)
    except NotFound as error:
        raise Http404 from error
    except Refusal as refusal:
        messages.error(request, refusal.message)
    return see_other(url)
