from typing import Any

from django.db.models import Func, QuerySet, Subquery
from django.http import HttpRequest

from crosshoc_site.accounts.authentication import member_or_none
from crosshoc_site.accounts.models import User
from deck import cart
from deck.access import leases_open_to


def counts_for(request: HttpRequest) -> tuple[int, int]:
    """Playable leases and games in the cart. Every page shows both, so they share a query."""
    if not (user := member_or_none(request)):
        return 0, cart.size_in_session(request)
    cart.Cart(request).take_over_visitors_cart()
    counts = _counted(leases_open_to(user).active()), _counted(user.cart_lines.all())
    leases, games = User.objects.filter(pk=user.pk).values_list(*counts).get()
    return leases, games


def _counted(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.order_by().values(count=Func("id", function="COUNT")))
