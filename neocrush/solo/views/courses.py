from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import player_or_none
from neocrush.matches.notation import write_swap
from neocrush.solo import content
from neocrush.solo.services.progress import courses_of


@require_safe
def course(request: HttpRequest, mode: str) -> HttpResponse:
    """The list of puzzles, of bosses or of lessons."""
    context = {"course": courses_of(player_or_none(request))[mode]}
    return render(request, f"neocrush/solo/{content.FILES[mode]}.html", context)


@require_safe
def guide(request: HttpRequest) -> HttpResponse:
    examples = [
        (example, ",".join(write_swap(swap) for swap in example.terms.solution))
        for example in content.challenges("guide").values()
    ]
    return render(request, "neocrush/solo/guide.html", {"examples": examples})
