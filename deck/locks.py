"""Row locks. To rule out deadlocks, take an order's, then its member's, then games' by id."""

from uuid import UUID

from crosshoc_site.foundation.accounts.models import User
from deck.models import Order


def lock_order(order_id: UUID) -> Order:
    return Order.objects.select_for_update(no_key=True).get(pk=order_id)


def lock_member(user_id: int) -> None:
    """Make one member's orders, leases and credit change one at a time."""
    User.objects.select_for_update(no_key=True).get(pk=user_id)
