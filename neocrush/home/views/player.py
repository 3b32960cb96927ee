from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods, require_safe

from crosshoc_site.foundation.accounts.authentication import (
    MemberRequest,
    player_for,
    player_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.edits import check_unchanged
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import PageRequest, see_other
from neocrush.achievements import sharing
from neocrush.chat import blocks
from neocrush.home import figures
from neocrush.matches.models import SEAT_SCORE
from neocrush.pages.shortcuts import member_action, page
from neocrush.play.forms import PreferencesForm
from neocrush.ranked.services.stats import stats_of
from neocrush.solo.services import daily
from neocrush.solo.services.preferences import preferences_of, save_preferences
from neocrush.solo.services.progress import courses_of

GAMES_A_PAGE = 15


@require_safe
def player_page(request: HttpRequest, user_id: int) -> HttpResponse:
    viewer, shown = player_or_none(request), get_object_or_404(User, pk=user_id, is_active=True)
    if shown.is_guest and shown != viewer:
        raise Http404
    games = Paginator(figures.history_of(shown, viewer), GAMES_A_PAGE)
    listed = games.get_page(request.GET.get("page"))
    context = {
        "shown": shown,
        "stats": stats_of(shown),
        "page": listed,
        "history": figures.results_in(listed, shown),
        "chart": figures.improvement_of(shown, viewer),
        "courses": courses_of(shown),
        "streak": daily.streak_of(shown, daily.today()),
        "unlocks": shown.unlocks.order_by("-unlocked_at"),
        "best_url": shown == viewer and _best_url(shown),
        "mute": viewer and viewer.mutes.filter(other=shown).first(),
    }
    return page(request, viewer, "player", context)


def _best_url(player: User) -> str:
    best = sharing.shareable().filter(user=player).order_by(SEAT_SCORE.desc()).first()
    return sharing.score_url(best) if best else ""


@member_action
def set_distance(request: MemberRequest, user_id: int) -> None:
    if (wish := request.POST.get("action")) in ("mute", "block"):
        blocks.mute(request.user, user_id, block=wish == "block")
    else:
        blocks.unmute(request.user, user_id)


@require_http_methods(["GET", "HEAD", "POST"])
def settings(request: PageRequest) -> HttpResponse:
    """The arena's dialog posts here too, in the background, and wants no page back."""
    player = player_or_none(request)
    form = PreferencesForm(posted(request), instance=preferences_of(player))
    if form.is_valid():
        with refusals_shown_on(form):
            _save_settings(player_for(request), form)
            if request.htmx:
                return HttpResponse(status=204)
            messages.success(request, "Your settings are saved.")
            return see_other(request.path)
        # The page draws its fields from the preferences, which validating fills in.
        PreferencesForm(form.data, instance=form.instance).is_valid()
    context = {"form": form, "preferences": form.instance}
    return page(request, player, "settings", context, 422 if form.is_bound else 200)


@transaction.atomic
def _save_settings(player: User, form: PreferencesForm) -> None:
    """The dialog names the one setting that was touched, since its others may be old."""
    User.objects.select_for_update(no_key=True).get(pk=player.pk)
    check_unchanged(form, PreferencesForm(instance=preferences_of(player)))
    only, chosen = form.data.get("only", ""), form.cleaned_data
    save_preferences(player, **({only: chosen[only]} if only in chosen else chosen))
