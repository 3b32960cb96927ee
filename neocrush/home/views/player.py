from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import (
    player_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from neocrush.achievements import sharing
from neocrush.home import player_stats
from neocrush.matches.models import SEAT_SCORE, Match
from neocrush.matches.schemas import results_in
from neocrush.ranked.services.stats import stats_of
from neocrush.solo.services import daily
from neocrush.solo.services.progress import courses_of

GAMES_A_PAGE = 15


@require_safe
def player_page(request: HttpRequest, user_id: int) -> HttpResponse:
    viewer, shown = player_or_none(request), get_object_or_404(User, pk=user_id, is_active=True)
    if shown.is_guest and shown != viewer:
        raise Http404
    games = Paginator(Match.objects.visible_to(viewer).finished_by(shown), GAMES_A_PAGE)
    listed = games.get_page(request.GET.get("page"))
    context = {
        "shown": shown,
        "stats": stats_of(shown),
        "page": listed,
        "history": results_in(listed, shown),
        "chart": player_stats.improvement_of(shown, viewer),
        "courses": courses_of(shown),
        "streak": daily.streak_of(shown, daily.today()),
        "unlocks": shown.unlocks.order_by("-unlocked_at"),
        "best_url": shown == viewer and _best_url(shown),
        "mute": viewer and viewer.mutes.filter(other=shown).first(),
    }
    return render(request, "neocrush/home/player.html", context)


def _best_url(player: User) -> str:
    best = sharing.shareable().filter(user=player).order_by(SEAT_SCORE.desc()).first()
    return sharing.score_url(best) if best else ""
