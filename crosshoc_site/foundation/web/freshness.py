"""Marks personal pages `no-store`, so that Back shows the wishlist or cart as it is now."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

View = Callable[[HttpRequest], HttpResponse]

PERSONAL_COOKIES = {settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name}


def never_store_personal_pages(get_response: View) -> View:
    """Middleware. It comes before those that set cookies, as a page with a CSRF token does."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_personal = response.cookies or not PERSONAL_COOKIES.isdisjoint(request.COOKIES)
        if is_personal and "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return middleware
