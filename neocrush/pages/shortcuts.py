"""Decorators and shortcuts that the views of every Neo Crush feature use."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.realtime.regions import Shown
from crosshoc_site.foundation.web.http import PageRequest, local_address, see_other, sign_in_first
from crosshoc_site.foundation.web.refusals import NotAllowed, NotFound, Refusal

T = TypeVar("T")
View = Callable[..., HttpResponseBase]


def render_form(
    request: HttpRequest, form: BaseForm, title: str, submit: str, lead: str = ""
) -> HttpResponse:
    context = {"form": form, "title": title, "submit": submit, "lead": lead}
    return render(request, "neocrush/pages/form.html", context, status=422 if form.errors else 200)


def render_live(request: HttpRequest, template: str, live: Shown, **context: Any) -> HttpResponse:
    """Render a page that holds a `<live-region>`. The page gets the region's context too."""
    return render(request, template, live.context | {"live": live} | context)


def explaining_refusals(view: View) -> View:
    """Turn a refusal into a 404, a 403, or a message on the page that the form names as `back`."""

    @wraps(view)
    def explained(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except NotFound as error:
            raise Http404 from error
        except Refusal as refusal:
            if isinstance(refusal, NotAllowed) and "back" not in request.POST:
                raise PermissionDenied from refusal
            messages.error(request, refusal.message)
            return see_other(way_back(request))

    return explained


def page_view(view: View) -> View:
    """For a page that is only read."""
    return require_safe(explaining_refusals(view))


def way_back(request: HttpRequest) -> str:
    return local_address(request.POST.get("back"), reverse("neocrush:home"))


def member_action(action: Callable[..., str | None]) -> View:
    """For the view of a members' button. It returns the address to go to, or None to go back."""

    @require_POST
    @explaining_refusals
    @wraps(action)
    def view(request: PageRequest, **arguments: Any) -> HttpResponse:
        if not member_or_none(request):
            return sign_in_first(request, then=way_back(request))
        return see_other(action(request, **arguments) or way_back(request))

    return view


def chosen_option(query: QueryDict, name: str, options: Iterable[T]) -> T:
    """The option that the address names, or else the first."""
    listed, asked = list(options), query.get(name, "").lower()
    return next((option for option in listed if str(option) == asked), listed[0])
