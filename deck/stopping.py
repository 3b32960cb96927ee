"""Finds orders that must take no more money, such as a subscription to an archived game.

They are found by queries, so code that archives or merges games need not report it.
"""

from django.db.models import Exists, OuterRef, QuerySet

from deck.models import Order, OrderLine
from deck.models.orders import RENEWING, without_void
from deck.quotes import off_offer

TWICE = "You have another renewing lease of this game, as two entries for it have become one."


def withdrawal(order: Order) -> str:
    """In words for the member, if a game of the order can no longer be leased."""
    titles = [line.title for line in order.lines.filter(off_offer("game__"))]
    verb = "is" if len(titles) == 1 else "are"
    return f"{', '.join(titles)} {verb} no longer on offer." if titles else ""


def reason_not_to_renew(order: Order) -> str:
    """Of two that renew one game, the one with more seats goes on, or else the cheaper."""
    if words := withdrawal(order):
        return words
    line = order.lines.all()[0]
    rivals = _renewing().filter(order__user=order.user_id, game=line.game_id).exclude(pk=line.pk)
    is_outdone = any(order.renewal not in RENEWING or _rank(r) < _rank(line) for r in rivals)
    return TWICE if is_outdone else ""


def _rank(line: OrderLine) -> tuple[int, float, int]:
    return -line.copies, line.per_copy_cents / line.months, line.pk


def _renewing() -> QuerySet[OrderLine]:
    return OrderLine.objects.filter(without_void("order__"), order__renewal__in=RENEWING)


def has_withdrawn_game() -> Exists:
    return Exists(OrderLine.objects.filter(off_offer("game__"), order=OuterRef("pk")))


def renews_a_game_twice() -> Exists:
    rivals = _renewing().filter(order__user=OuterRef("order__user"), game=OuterRef("game"))
    own = OrderLine.objects.filter(order=OuterRef("pk"))
    return Exists(own.filter(Exists(rivals.exclude(pk=OuterRef("pk")))))
