"""Row locks. To rule out deadlocks, take an order's, its member's, its games', and its code's."""

from collections.abc import Iterable
from uuid import UUID

from catalog.models import Game
from crosshoc_site.foundation.accounts.models import User
from deck.models import Order


def lock_order(order_id: UUID) -> Order:
    """With its member and its games, whose leases and stock may change with it."""
    order = Order.objects.select_for_update(no_key=True).get(pk=order_id)
    lock_member(order.user_id)
    lock_games(order.lines.values_list("game", flat=True))
    return order


def lock_member(user_id: int) -> None:
    """Make one member's orders, leases and credit change one at a time."""
    User.objects.select_for_update(no_key=True).get(pk=user_id)


def lock_games(game_ids: Iterable[int]) -> None:
    list(Game.objects.filter(pk__in=game_ids).locked().values("pk"))
