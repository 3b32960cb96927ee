"""The games in a member's deck and cart, which every page shows."""

from typing import Any

from django.db.models import Func, QuerySet
from django.http import HttpRequest

from catalog.models.games import parse_keys
from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.database import facts
from crosshoc_site.foundation.database.lookups import Listed
from deck import cart
from deck.access import leases_open_to
from deck.models import CartLine


def playable_game_ids() -> QuerySet[Any, Any]:
    return leases_open_to(facts.MEMBER).active(facts.NOW).order_by().values(ids=Listed("game_id"))


def cart_size() -> QuerySet[Any, Any]:
    lines = CartLine.objects.filter(user=facts.MEMBER).order_by()
    return lines.values(count=Func("id", function="COUNT"))


def counts_for(request: HttpRequest) -> tuple[int, int]:
    """Playable leases, and games in the cart."""
    if not member_or_none(request):
        return 0, cart.size_in_session(request)
    if cart.size_in_session(request):
        cart.Cart(request).take_over_visitors_cart()
        facts.forget(request)
    known = facts.facts_for(request)
    return len(parse_keys(known["deck"] or "")), known["cart"]
