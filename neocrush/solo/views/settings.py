from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from crosshoc_site.foundation.accounts.authentication import player_for, player_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.edits import check_unchanged
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import PageRequest, see_other
from neocrush.solo.forms import PreferencesForm
from neocrush.solo.services.preferences import preferences_of, save_preferences


@require_http_methods(["GET", "HEAD", "POST"])
def settings_page(request: PageRequest) -> HttpResponse:
    """The arena's dialog posts here too, in the background, and wants no page back."""
    form = PreferencesForm(posted(request), instance=preferences_of(player_or_none(request)))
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
    check_unchanged(form, PreferencesForm(instance=preferences_of(player)))
    only, chosen = form.data.get("only", ""), form.cleaned_data
    save_preferences(player, **({only: chosen[only]} if only in chosen else chosen))
