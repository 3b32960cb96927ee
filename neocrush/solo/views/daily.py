from datetime import timedelta
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import player_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.http import absolute
from crosshoc_site.foundation.web.previews import Preview
from neocrush.pages.shortcuts import page
from neocrush.play.results import daily_result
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
    return page(request, player, "daily", context)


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
    return page(
        request, player_or_none(request), "daily_result", {"result": result, "preview": preview}
    )
