"""Middleware that makes a double click or a resent form act once, and lead to the first result.

Django masks its CSRF token afresh for each page, so the same fields with the same token are the
same press of a button. Forms need no field of their own for this, and no script.
"""

import time
from collections.abc import Callable
from hashlib import sha256
from http.cookies import SimpleCookie

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH

REMEMBERED_SECONDS = 10 * 60
# A browser drops the answer to the first of a double click, and with it any new session.
COOKIES_REMEMBERED_SECONDS = 15
# For a process that dies in the middle.
PATIENCE_SECONDS = 30
_UNDER_WAY = "under way"


def do_once(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware. It goes outside whatever sets cookies."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_a_pages_form(request):
            return get_response(request)
        browser = _key(request.COOKIES[settings.CSRF_COOKIE_NAME])
        files = [(each.name, each.size) for _, sent in request.FILES.lists() for each in sent]
        press = _key((browser, request.get_full_path(), list(request.POST.lists()), files))
        # Only the latest counts: sent again after this one, the last may be meant to undo it.
        if (latest := cache.get(browser)) not in (None, press):
            cache.delete(latest)
        cache.set(browser, press, REMEMBERED_SECONDS)
        return _earlier_answer(press) or _remembering(press, get_response, request)

    return middleware


def _is_a_pages_form(request: HttpRequest) -> bool:
    """What htmx sends keeps its page and its token, so those forms state what is wanted."""
    return (
        request.method == "POST"
        and not request.path.startswith("/api/")
        and "HX-Request" not in request.headers
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
    )


def _key(value: object) -> str:
    return "sent:" + sha256(ascii(value).encode()).hexdigest()


def _earlier_answer(press: str) -> HttpResponse | None:
    """Wait for one that is under way. None means that this request is the one to do it."""
    while not cache.add(press, _UNDER_WAY, PATIENCE_SECONDS):
        if (earlier := cache.get(press, _UNDER_WAY)) != _UNDER_WAY:
            status, location = earlier
            response = HttpResponseRedirect(location, status=status)
            response.cookies = cache.get(f"{press}:cookies", SimpleCookie())
            return response
        time.sleep(0.05)
    return None


def _remembering(
    press: str, get_response: Callable[[HttpRequest], HttpResponse], request: HttpRequest
) -> HttpResponse:
    """A form that was done redirects. One that shows its errors may be tried again."""
    response = get_response(request)
    if response.status_code in (302, 303):
        cache.set(f"{press}:cookies", response.cookies, COOKIES_REMEMBERED_SECONDS)
        cache.set(press, (response.status_code, response["Location"]), REMEMBERED_SECONDS)
    else:
        cache.delete(press)
    return response
