from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails


class PageRequest(HttpRequest):
    """A request as views get it, after the middleware."""

    htmx: HtmxDetails


def absolute(url: str) -> str:
    return settings.SITE_URL + url if url.startswith("/") else url


def local_address(asked: str | None, otherwise: str) -> str:
    """Where a form asked to go next, unless that would lead off the site."""
    is_local = asked and asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None)
    return asked if asked and is_local and asked.isprintable() else otherwise


def see_other(url: str) -> HttpResponse:
    return HttpResponseRedirect(url, status=303)


def sign_in_first(request: PageRequest, then: str) -> HttpResponse:
    """Send a visitor who posted a form to sign in, and back to the page that held the form."""
    response = redirect_to_login(then)
    return HttpResponseClientRedirect(response.url) if request.htmx else response
