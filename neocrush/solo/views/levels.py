from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from crosshoc_site.foundation.accounts.authentication import (
    MemberRequest,
    member_or_none,
    player_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.edits import check_unchanged
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import PageRequest, absolute, see_other, sign_in_first
from crosshoc_site.foundation.web.previews import Preview
from crosshoc_site.foundation.web.refusals import BadInput, NotFound
from neocrush.engine.board import COLOUR_NAMES
from neocrush.matches.services import random_board
from neocrush.pages.shortcuts import explaining_refusals, page
from neocrush.play.forms import LevelForm, ReportForm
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
    return page(request, player_or_none(request), "levels", context)


def _visible(level_id: int, player: User | None) -> Level:
    try:
        return levels.visible_level(level_id, player)
    except NotFound:
        if Level.objects.filter(pk=level_id).exclude(published_at=None).exists():
            raise levels.unpublished() from None
        raise


@require_safe
@explaining_refusals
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
    return page(request, player, "level", context)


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
    return page(request, request.user, "level_editor", {"form": form, "level": level} | brushes)


@require_POST
@explaining_refusals
def act(request: PageRequest, level_id: int, action: str) -> HttpResponse:
    url = reverse("neocrush:level", args=[level_id])
    if not (member := member_or_none(request)):
        return sign_in_first(request, then=url)
    actions: dict[str, tuple[Callable[[], object], str]] = {
        "publish": (lambda: levels.publish(level_id, member), "Your level is published."),
        "withdraw": (lambda: levels.withdraw(level_id, member), "Your level is a draft again."),
        "delete": (lambda: levels.delete(level_id, member), "Your level is deleted."),
        "like": (lambda: levels.set_like(level_id, member, liked=True), ""),
        "unlike": (lambda: levels.set_like(level_id, member, liked=False), ""),
        "report": (lambda: _report(request, level_id, member), "Thank you. Staff will look at it."),
    }
    if action not in actions:
        raise Http404
    perform, confirmation = actions[action]
    perform()
    if confirmation:
        messages.success(request, confirmation)
    return see_other(
        reverse("neocrush:levels", query={"sort": "mine"}) if action == "delete" else url
    )


def _report(request: HttpRequest, level_id: int, member: User) -> None:
    form = ReportForm(request.POST)
    if not form.is_valid():
        raise BadInput("Say in up to 300 characters what is wrong with the level.")
    levels.report(level_id, member, form.cleaned_data["reason"])
