"""What all of Neo Crush's pages share."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from crosshoc_site.foundation.accounts.authentication import member_or_none, player_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.regions import Shown
from crosshoc_site.foundation.web.http import PageRequest, local_address, see_other, sign_in_first
from crosshoc_site.foundation.web.refusals import NotAllowed, NotFound, Refusal
from neocrush.home.context_processors import navigation
from neocrush.play.lobby import calls
from neocrush.solo.services.preferences import preferences_of

T = TypeVar("T")
View = Callable[..., HttpResponseBase]


def page(
    request: HttpRequest, player: User | None, name: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    shared = {
        "player": player,
        "preferences": preferences_of(player),
        "sections": partial(navigation, request.path, player),
        "calls": request.user.pk and partial(calls.show, request, user_id=request.user.pk),
    }
    return render(request, f"neocrush/{name}.html", shared | context, status=status)


def live_page(
    request: HttpRequest, name: str, live: Shown, context: dict[str, Any] | None = None
) -> HttpResponse:
    """A page with a `<live-region>`, whose context it shares."""
    whole = live.context | {"live": live} | (context or {})
    return page(request, player_or_none(request), name, whole)


def explaining_refusals(view: View) -> View:
    """Turn a refusal into a 404, a 403, or a message on the page that the form names as `back`."""

    @wraps(view)
    def explained(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except NotFound as error:
            raise Http404 from error
        except Refusal as refusal:
            if isinstance(refusal, NotAllowed) and "back" not in request.POST:
                raise PermissionDenied from refusal
            messages.error(request, refusal.message)
            return see_other(way_back(request))

    return explained


def way_back(request: HttpRequest) -> str:
    return local_address(request.POST.get("back"), reverse("neocrush:home"))


def member_action(action: Callable[..., str | None]) -> View:
    """Make a view of what a member's button does. It returns where to go, or None to go back."""

    @require_POST
    @explaining_refusals
    @wraps(action)
    def view(request: PageRequest, **arguments: Any) -> HttpResponse:
        if not member_or_none(request):
            return sign_in_first(request, then=way_back(request))
        return see_other(action(request, **arguments) or way_back(request))

    return view


def chosen(query: QueryDict, name: str, options: Iterable[T]) -> T:
    """The option that the address names, or else the first."""
    listed, asked = list(options), query.get(name, "").lower()
    return next((option for option in listed if str(option) == asked), listed[0])
