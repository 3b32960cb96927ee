"""What all of Neo Crush's pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from crosshoc_site.accounts.models import User
from crosshoc_site.common.errors import NotFound, Refusal
from crosshoc_site.common.http import local_address, see_other
from neocrush.solo.preferences import preferences_of

View = Callable[..., HttpResponse]


def page(
    request: HttpRequest, player: User | None, name: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    shared = {"player": player, "preferences": preferences_of(player)}
    return render(request, f"neocrush/{name}.html", shared | context, status=status)


def explaining_refusals(view: View) -> View:
    """Turn a refusal into a 404, or into a message on the page that the form names as `back`."""

    @wraps(view)
    def explained(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except NotFound as error:
            raise Http404 from error
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return see_other(local_address(request.POST.get("back"), reverse("neocrush:home")))

    return explained
