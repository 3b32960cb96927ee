"""The pages of the daily challenge, puzzles, bosses, lessons, members' levels and settings."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from crosshoc_site.foundation.accounts.authentication import (
    MemberRequest,
    member_or_none,
    player_for,
    player_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.edits import check_unchanged
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import PageRequest, absolute, see_other
from crosshoc_site.foundation.web.previews import Preview
from crosshoc_site.foundation.web.refusals import BadInput, NotFound
from neocrush.clubs.access import clubs_of
from neocrush.engine.board import COLOUR_NAMES
from neocrush.matches.notation import write_swap
from neocrush.matches.services import random_board
from neocrush.pages.shortcuts import explaining_refusals, member_action, page_view
from neocrush.solo import content
from neocrush.solo.duel_lesson import lesson
from neocrush.solo.forms import LevelForm, LevelReportForm, PreferencesForm
from neocrush.solo.models import DailyEntry, Level, Preferences
from neocrush.solo.services import daily, levels
from neocrush.solo.services.progress import courses_of

LEADERS_SHOWN = 50
LEVELS_A_PAGE = 12
ORDERS = {"liked": "Most liked", "new": "Newest", "played": "Most played"}
POWERS = {
    "b": "Bomb",
    "h": "Row lightning",
    "v": "Column lightning",
    "t": "Time gem",
    "x": "Multiplier",
}


def daily_context(player: User | None) -> dict[str, Any]:
    day = daily.today()
    terms = daily.terms_for(day)
    return {
        "day": day,
        "ends_at": daily.end_of(day),
        "terms": terms,
        "unit": terms.goal and daily.UNITS[terms.goal.kind],
        "entry": daily.first_try(player, day),
        "streak": daily.streak_of(player, day),
    }


@require_safe
def daily_page(request: HttpRequest) -> HttpResponse:
    player = player_or_none(request)
    today = daily_context(player)
    entry = today["entry"] and daily.finished_entries().filter(pk=today["entry"].pk).first()
    yesterday = today["day"] - timedelta(days=1)
    context = {
        "daily": today,
        "result": entry and daily_result(entry),
        "places": daily.leaders(today["day"], LEADERS_SHOWN),
        "memberships": clubs_of(player) if player else [],
        "yesterdays_best": daily.leaders(yesterday, limit=1),
    }
    return render(request, "neocrush/solo/daily.html", context)


@require_safe
def shared_daily(request: HttpRequest, entry_id: UUID) -> HttpResponse:
    """It shows figures, and nothing of the board."""
    entry = get_object_or_404(daily.finished_entries(), pk=entry_id)
    result = daily_result(entry)
    preview = Preview(
        title=f"{entry.user.name} in the Neo Crush daily challenge",
        description=result.summary,
        url=result.link,
        image=absolute(static("img/scenes/arena.webp")),
        is_indexed=False,
    )
    context = {"result": result, "preview": preview}
    return render(request, "neocrush/solo/daily_result.html", context)


@dataclass(frozen=True)
class DailyResult:
    entry: DailyEntry
    reached: str
    is_met: bool
    place: daily.Place | None
    streak: int
    link: str

    @property
    def summary(self) -> str:
        seat = self.entry.seat
        figures = dict.fromkeys([self.reached, f"{seat.score:,} points"])
        streak = f" {self.streak} days in a row." if self.streak > 1 else ""
        verdict = "goal met" if self.is_met else "goal missed"
        return f"Neo Crush daily, {self.entry.daily_id}: {verdict}, {', '.join(figures)}.{streak}"


def daily_result(entry: DailyEntry) -> DailyResult:
    terms, tally = entry.seat.game.terms, entry.seat.reached
    unit = daily.UNITS[terms.goal.kind] if terms.goal else ""
    return DailyResult(
        entry=entry,
        reached=f"{tally:,} {unit.removesuffix('s') if tally == 1 else unit}",
        is_met=terms.is_met(tally),
        place=daily.place_of(entry),
        streak=daily.streak_of(entry.user, entry.daily_id),
        link=absolute(entry.get_absolute_url()),
    )


@require_safe
def course_page(request: HttpRequest, mode: str) -> HttpResponse:
    """The list of puzzles, of bosses or of lessons."""
    context = {"course": courses_of(player_or_none(request))[mode]}
    return render(request, f"neocrush/solo/{content.FILES[mode]}.html", context)


@require_safe
def duel_lesson_page(request: HttpRequest) -> HttpResponse:
    context = {"start": lesson(), "is_duel_lesson": True}
    return render(request, "neocrush/solo/duel_lesson.html", context)


@require_safe
def guide_page(request: HttpRequest) -> HttpResponse:
    examples = [
        (example, ",".join(write_swap(swap) for swap in example.terms.solution))
        for example in content.challenges("guide").values()
    ]
    return render(request, "neocrush/solo/guide.html", {"examples": examples})


@require_safe
def level_list(request: HttpRequest) -> HttpResponse:
    member, asked = member_or_none(request), request.GET.get("sort", "")
    orders = ORDERS | ({"mine": "Yours"} if member else {})
    order = asked if asked in orders else "liked"
    own = Level.objects.filter(author=member).select_related("author").order_by("-id")
    listed = own if order == "mine" else levels.browse(order)
    shown = Paginator(listed, LEVELS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": shown, "orders": orders.items(), "order": order}
    return render(request, "neocrush/solo/levels.html", context)


def _visible_level(level_id: int, player: User | None) -> Level:
    try:
        return levels.visible_level(level_id, player)
    except NotFound:
        if Level.objects.filter(pk=level_id).exclude(published_at=None).exists():
            raise levels.unpublished() from None
        raise


@page_view
def level_page(request: HttpRequest, level_id: int) -> HttpResponse:
    player = player_or_none(request)
    level = _visible_level(level_id, player)
    context = {
        "level": level,
        "is_own": player == level.author,
        "is_liked": player and level.likes.filter(user=player).exists(),
        "best": player and player.progress.filter(key=level.key).first(),
        "report_form": LevelReportForm(),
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
def edit_level(request: MemberRequest, level_id: int | None = None) -> HttpResponse:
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
    context = {"form": form, "level": level, "colours": COLOUR_NAMES, "powers": POWERS}
    return render(request, "neocrush/solo/level_editor.html", context)


@member_action
def publish_level(request: MemberRequest, level_id: int) -> str:
    levels.publish(level_id, request.user)
    messages.success(request, "Your level is published.")
    return reverse("neocrush:level", args=[level_id])


@member_action
def withdraw_level(request: MemberRequest, level_id: int) -> None:
    levels.withdraw(level_id, request.user)
    messages.success(request, "Your level is a draft again.")


@member_action
def delete_level(request: MemberRequest, level_id: int) -> str:
    levels.delete(level_id, request.user)
    messages.success(request, "Your level is deleted.")
    return reverse("neocrush:levels", query={"sort": "mine"})


@member_action
def like_level(request: MemberRequest, level_id: int) -> None:
    levels.set_like(level_id, request.user, liked=True)


@member_action
def unlike_level(request: MemberRequest, level_id: int) -> None:
    levels.set_like(level_id, request.user, liked=False)


@member_action
def report_level(request: MemberRequest, level_id: int) -> None:
    if not (form := LevelReportForm(request.POST)).is_valid():
        raise BadInput("Say in up to 300 characters what is wrong with the level.")
    levels.report(level_id, request.user, form.cleaned_data["reason"])
    messages.success(request, "Thank you. Staff will look at it.")


@require_http_methods(["GET", "HEAD", "POST"])
def settings_page(request: PageRequest) -> HttpResponse:
    """The arena's dialog posts here too, in the background, and wants no page back."""
    form = PreferencesForm(posted(request), instance=Preferences.of(player_or_none(request)))
    if form.is_valid():
        with refusals_shown_on(form):
            _save_settings(player_for(request), form)
            if request.htmx:
                return HttpResponse(status=204)
            messages.success(request, "Your settings are saved.")
            return see_other(request.path)
        # The page draws its fields from the preferences, which validating fills in.
        PreferencesForm(form.data, instance=form.instance).is_valid()
    context, status = {"form": form, "preferences": form.instance}, 422 if form.is_bound else 200
    return render(request, "neocrush/solo/settings.html", context, status=status)


@transaction.atomic
def _save_settings(player: User, form: PreferencesForm) -> None:
    """The dialog names the one setting that was touched, since its others may be old."""
    User.objects.select_for_update(no_key=True).get(pk=player.pk)
    check_unchanged(form, PreferencesForm(instance=Preferences.of(player)))
    only, chosen = form.data.get("only", ""), form.cleaned_data
    changes = {only: chosen[only]} if only in chosen else chosen
    Preferences.objects.update_or_create(user=player, defaults=changes)
