from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import player_or_none
from neocrush.matches.notation import write_swap
from neocrush.pages.shortcuts import page
from neocrush.solo import content
from neocrush.solo.services.progress import courses_of


@require_safe
def course(request: HttpRequest, mode: str) -> HttpResponse:
    player = player_or_none(request)
    return page(request, player, content.FILES[mode], {"course": courses_of(player)[mode]})


@require_safe
def guide(request: HttpRequest) -> HttpResponse:
    examples = [
        (example, ",".join(write_swap(swap) for swap in example.terms.solution))
        for example in content.challenges("guide").values()
    ]
    return page(request, player_or_none(request), "guide", {"examples": examples})
