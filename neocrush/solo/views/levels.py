from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import (
    MemberRequest,
    member_or_none,
    player_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.edits import check_unchanged
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import absolute, see_other
from crosshoc_site.foundation.web.previews import Preview
from crosshoc_site.foundation.web.refusals import BadInput, NotFound
from neocrush.engine.board import COLOUR_NAMES
from neocrush.matches.services import random_board
from neocrush.pages.shortcuts import explaining_refusals, member_action, page_view
from neocrush.solo.forms import LevelForm, ReportForm
from neocrush.solo.models import Level
from neocrush.solo.services import levels

LEVELS_A_PAGE = 12
ORDERS = {"liked": "Most liked", "new": "Newest", "played": "Most played"}
POWERS = {
    "b": "Bomb",
    "h": "Row lightning",
    "v": "Column lightning",
    "t": "Time gem",
    "x": "Multiplier",
}


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    member, asked = member_or_none(request), request.GET.get("sort", "")
    orders = ORDERS | ({"mine": "Yours"} if member else {})
    order = asked if asked in orders else "liked"
    listed = (
        member.levels.select_related("author").order_by("-id")
        if member and order == "mine"
        else levels.browse(order)
    )
    shown = Paginator(listed, LEVELS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": shown, "orders": orders.items(), "order": order}
    return render(request, "neocrush/solo/levels.html", context)


def _visible(level_id: int, player: User | None) -> Level:
    try:
        return levels.visible_level(level_id, player)
    except NotFound:
        if Level.objects.filter(pk=level_id).exclude(published_at=None).exists():
            raise levels.unpublished() from None
        raise


@page_view
def level_page(request: HttpRequest, level_id: int) -> HttpResponse:
    player = player_or_none(request)
    level = _visible(level_id, player)
    context = {
        "level": level,
        "is_own": player == level.author,
        "is_liked": player and level.likes.filter(user=player).exists(),
        "best": player and player.progress.filter(key=level.key).first(),
        "report_form": ReportForm(),
        "preview": Preview(
            title=level.title,
            description=f"A Neo Crush level by {level.author.name}: {level.terms.goal}.",
            url=absolute(level.get_absolute_url()),
            image=absolute(static("img/scenes/arena.webp")),
            is_indexed=level.is_published,
        ),
    }
    return render(request, "neocrush/solo/level.html", context)


@login_required
@explaining_refusals
def edit(request: MemberRequest, level_id: int | None = None) -> HttpResponse:
    level = None if level_id is None else levels.visible_level(level_id, request.user)
    if level and level.author != request.user:
        raise Http404
    fresh = {"goal": "score:", "target": 1000, "move_limit": 10, "board": "\n".join(random_board())}
    initial = LevelForm.values_of(level) if level else fresh
    form = LevelForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_shown_on(form), transaction.atomic():
            for stored in request.user.levels.select_for_update().filter(pk=level_id or 0):
                check_unchanged(form, LevelForm(initial=LevelForm.values_of(stored)))
            saved = levels.save_level(request.user, form.level(), level_id)
            messages.success(request, "Your level is saved.")
            return see_other(saved.get_absolute_url())
    brushes = {"colours": COLOUR_NAMES.items(), "powers": POWERS.items()}
    return render(
        request, "neocrush/solo/level_editor.html", {"form": form, "level": level} | brushes
    )


@member_action
def publish(request: MemberRequest, level_id: int) -> str:
    levels.publish(level_id, request.user)
    messages.success(request, "Your level is published.")
    return reverse("neocrush:level", args=[level_id])


@member_action
def withdraw(request: MemberRequest, level_id: int) -> None:
    levels.withdraw(level_id, request.user)
    messages.success(request, "Your level is a draft again.")


@member_action
def delete(request: MemberRequest, level_id: int) -> str:
    levels.delete(level_id, request.user)
    messages.success(request, "Your level is deleted.")
    return reverse("neocrush:levels", query={"sort": "mine"})


@member_action
def like(request: MemberRequest, level_id: int) -> None:
    levels.set_like(level_id, request.user, liked=True)


@member_action
def unlike(request: MemberRequest, level_id: int) -> None:
    levels.set_like(level_id, request.user, liked=False)


@member_action
def report(request: MemberRequest, level_id: int) -> None:
    if not (form := ReportForm(request.POST)).is_valid():
        raise BadInput("Say in up to 300 characters what is wrong with the level.")
    levels.report(level_id, request.user, form.cleaned_data["reason"])
    messages.success(request, "Thank you. Staff will look at it.")
