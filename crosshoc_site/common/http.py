from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails


class PageRequest(HttpRequest):
    """A request as views get it, after the middleware."""

    htmx: HtmxDetails


def see_other(url: str) -> HttpResponse:
    return HttpResponseRedirect(url, status=303)


def sign_in_first(request: PageRequest, then: str) -> HttpResponse:
    """Send a visitor who posted a form to sign in, and back to the page that held the form."""
    response = redirect_to_login(then)
    return HttpResponseClientRedirect(response.url) if request.htmx else response
