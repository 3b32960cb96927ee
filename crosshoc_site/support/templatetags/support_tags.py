from typing import Any

from django import template

from deck.models import Order

register = template.Library()

SHOWN_WITH_AN_ORDER = 10


@register.inclusion_tag("support/of_order.html")
def conversations_about(order: Order) -> dict[str, Any]:
    return {"order": order, "threads": order.threads.all()[:SHOWN_WITH_AN_ORDER]}
