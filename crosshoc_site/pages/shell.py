"""What surrounds every page: the theme, the sidebar's state and the demo notice."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from catalog.browse.overview import overview_for
from catalog.decks import deck_of
from crosshoc_site.foundation.shop.models import Shop
from crosshoc_site.pages.import_map import import_map
from deck import cart

# Each display choice is a cookie, so the first paint is already right. The first value is the
# default. static/js/widgets/display-choice.js sets the same cookies without a round trip.
DISPLAY_CHOICES = {"theme": ("dark", "light"), "sidebar": ("open", "rail")}
ONE_YEAR = 365 * 24 * 60 * 60


def shell(request: HttpRequest) -> dict[str, Any]:
    """The context processor. Templates call what they use, so the rest costs no query."""
    return {
        "display": {name: _chosen(request, name) for name in DISPLAY_CHOICES},
        "shop": cache(lambda: overview_for(request).cached("shop", Shop.read)),
        "has_store": settings.HAS_STORE,
        "has_neo_crush": settings.HAS_NEO_CRUSH,
        "prices_include_tax": settings.STRIPE_TAX,
        "overview": lambda: overview_for(request),
        "active_leases": lambda: len(deck_of(request).game_ids),
        "cart_size": cache(lambda: cart.size_for(request)),
        "import_map": import_map,
        "here": request.get_full_path,
        "come_back": lambda: _come_back(request),
        "test_payments": settings.TEST_PAYMENTS and not settings.STRIPE_SECRET_KEY,
        "mail_is_printed": settings.EMAIL_IS_PRINTED,
        "mail_is_set_up": settings.EMAIL_IS_SET_UP,
    }


def _come_back(request: HttpRequest) -> str:
    """The query that makes a sign-in link return here, or on to where an account page leads."""
    if request.path.startswith("/accounts/"):
        target = request.POST.get("next") or request.GET.get("next")
    else:
        target = request.get_full_path()
    return f"?{urlencode({'next': target})}" if target else ""


def _chosen(request: HttpRequest, name: str) -> str:
    value = request.COOKIES.get(name, "")
    return value if value in DISPLAY_CHOICES[name] else DISPLAY_CHOICES[name][0]


# No token, because a forged request could only flip the theme, and a token would make every
# anonymous page personal.
@csrf_exempt
@require_POST
def choose_display(request: HttpRequest) -> HttpResponse:
    back = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(back, allowed_hosts={request.get_host()})
    response = HttpResponseRedirect(back if is_ours else "/")
    for name, values in DISPLAY_CHOICES.items():
        if (wanted := request.POST.get(name, "")) in values:
            response.set_cookie(name, wanted, max_age=ONE_YEAR, samesite="Lax")
    return response
