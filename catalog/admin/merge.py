"""The page that sets two games side by side, and merges them."""

from django import forms
from django.contrib import messages
from django.contrib.admin.models import DELETION
from django.contrib.auth.decorators import permission_required
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from catalog.admin import history
from catalog.admin.listing import thumbnail
from catalog.merging import merge_games
from catalog.models import Game, PossibleDuplicate, Status
from crosshoc_site.foundation.admin.mixins import admin_page
from crosshoc_site.foundation.web.refusals import Refusal


class Pair(forms.Form):
    # The first is the one that the page offers to keep.
    game = forms.ModelMultipleChoiceField(
        Game.objects.order_by(Case(When(status=Status.PUBLISHED, then=0), default=1), "-fame", "id")
    )


def address(one: int, other: int) -> str:
    return f"{reverse('admin:catalog_game_merge')}?game={one}&game={other}"


@permission_required(["catalog.change_game", "catalog.delete_game"], raise_exception=True)
def merge_page(request: HttpRequest) -> HttpResponse:
    pair = Pair(request.GET)
    if not pair.is_valid() or len(games := list(pair.cleaned_data["game"])) != 2:
        messages.error(request, "A merge takes two games. One of these may be merged already.")
    elif request.method != "POST":
        context = {"title": "Merge two games", "games": games, "covers": map(thumbnail, games)}
        return admin_page(request, "admin/catalog/game/merge.html", Game, context)
    elif "different" in request.POST:
        one, other = sorted(games, key=lambda game: game.pk)
        PossibleDuplicate.objects.update_or_create({"is_dismissed": True}, game=one, other=other)
        messages.success(request, f"{one} and {other} stay apart.")
    else:
        _merge(request, *sorted(games, key=lambda game: str(game.pk) != request.POST.get("keep")))
    return redirect("admin:catalog_possibleduplicate_changelist")


def _merge(request: HttpRequest, kept: Game, other: Game) -> None:
    try:
        merge_games(kept.pk, other.pk)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return
    history.log(request, [kept], f"Took over {other}, which was game {other.pk}.")
    history.log(request, [other], f"Merged into {kept}.", DELETION)
    messages.success(request, f"{other} is now part of {kept}.")
