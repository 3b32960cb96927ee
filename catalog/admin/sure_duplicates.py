"""The page that merges many pairs at once, where there is no doubt that each is one game."""

from itertools import islice

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.admin import merge
from catalog.duplicates import sure_pairs
from catalog.models import Game
from crosshoc_site.foundation.admin.mixins import admin_page

# Few enough to read through, and to merge within one request.
PAIRS_A_PAGE = 100


@permission_required(["catalog.change_game", "catalog.delete_game"], raise_exception=True)
def sure_duplicates(request: HttpRequest) -> HttpResponse:
    pairs = {_name(*pair): pair for pair in sure_pairs()}
    if request.method == "POST":
        _merge(request, [pairs[name] for name in request.POST.getlist("pair") if name in pairs])
        return redirect(request.path)
    context = {
        "title": "Sure duplicates",
        "count": len(pairs),
        "pairs": list(islice(pairs.items(), PAIRS_A_PAGE)),
    }
    return admin_page(request, "admin/catalog/possibleduplicate/sure.html", Game, context)


def _name(kept: Game, other: Game) -> str:
    return f"{kept.pk}-{other.pk}"


def _merge(request: HttpRequest, pairs: list[tuple[Game, Game]]) -> None:
    gone, passed_over = set[int](), 0
    for kept, other in pairs[:PAIRS_A_PAGE]:
        if {kept.pk, other.pk} & gone:
            passed_over += 1
        elif merge.merge_and_log(request, kept, other):
            gone.add(other.pk)
    rest = f" In {passed_over:,} more, a game had just been merged." if passed_over else ""
    messages.success(request, f"Pairs merged: {len(gone):,}.{rest}")
