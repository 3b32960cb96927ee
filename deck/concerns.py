"""Putting something about an order before the staff."""

from deck.models import Concern, Order, Payment


def raise_concern(
    order: Order, kind: str, key: str, details: str, payment: Payment | None = None
) -> Concern:
    facts = {"details": details, "payment": payment}
    return order.concerns.get_or_create(kind=kind, key=key, defaults=facts)[0]
