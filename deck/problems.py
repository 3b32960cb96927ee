"""Adds an entry to the admin's Orders to review, such as a dispute or a failed refund."""

from deck.models import Order, OrderProblem, Payment


def report_problem(
    order: Order, kind: str, key: str, details: str, payment: Payment | None = None
) -> OrderProblem:
    facts = {"details": details, "payment": payment}
    return order.problems.get_or_create(kind=kind, key=key, defaults=facts)[0]
