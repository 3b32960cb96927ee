from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import player_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.http import absolute
from crosshoc_site.foundation.web.previews import Preview
from neocrush.solo.models import DailyEntry
from neocrush.solo.services import daily

LEADERS_SHOWN = 50


def todays(player: User | None) -> dict[str, Any]:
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
    today = todays(player)
    entry = today["entry"] and daily.finished_entries().filter(pk=today["entry"].pk).first()
    yesterday = today["day"] - timedelta(days=1)
    context = {
        "daily": today,
        "result": entry and daily_result(entry),
        "places": daily.leaders(today["day"], LEADERS_SHOWN),
        "yesterdays_best": daily.leaders(yesterday, limit=1),
    }
    return render(request, "neocrush/solo/daily.html", context)


@require_safe
def shared_result(request: HttpRequest, entry_id: UUID) -> HttpResponse:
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
    return render(
        request, "neocrush/solo/daily_result.html", {"result": result, "preview": preview}
    )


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
