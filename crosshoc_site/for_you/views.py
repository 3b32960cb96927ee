from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from catalog.browse.overview import overview_for
from catalog.browse.query import PAGE_SIZE
from catalog.cards import CardMaker, RemoveButton
from catalog.models import Game
from catalog.recommending.personal import recommend
from catalog.views.games import open_game
from crosshoc_site.for_you.services import preferences_of, set_dismissed
from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.web.http import local_address, see_other

HIDDEN_SHOWN = 100


@require_safe
@login_required
def for_you(request: MemberRequest) -> HttpResponse:
    preferences = preferences_of(user := request.user)
    found = recommend(preferences, overview_for(request), PAGE_SIZE)
    hidden = Game.objects.open_to(user).filter(dismissals__user=user)
    context = {
        "cards": CardMaker(request).recommended(found),
        "is_new": not any(each.weight > 0 for each in preferences),
        "remove": RemoveButton.not_interested(request.path, request),
        "hidden": hidden.order_by("-dismissals__created_at", "-id")[:HIDDEN_SHOWN],
    }
    return render(request, "catalog/for_you.html", context)


@require_POST
@login_required
def set_interest(request: MemberRequest, game_id: int) -> HttpResponse:
    game, is_dismissed = open_game(request, game_id), request.POST.get("interested") != "1"
    set_dismissed(request.user, game.pk, is_dismissed=is_dismissed)
    outcome = "will not be recommended again" if is_dismissed else "can be recommended again"
    messages.success(request, f"{game.title} {outcome}.")
    return see_other(local_address(request.POST.get("next"), reverse("for_you")))
