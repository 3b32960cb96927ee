from typing import Any

from django import template

from catalog.models import Game
from catalog.price_list import Price
from crosshoc_site.foundation.web.money import money
from deck.lease_box import lease_box_context
from deck.quotes import DISCOUNT_PERCENT, Quote

register = template.Library()


@register.inclusion_tag("deck/lease_box.html", takes_context=True)
def lease_box(context: template.RequestContext, game: Game) -> dict[str, Any]:
    return lease_box_context(context.request, game) | {"flag": context["card"].flag}


@register.simple_tag
def term_prices(price: Price) -> list[Quote]:
    return [Quote(price, months, copies=1) for months in DISCOUNT_PERCENT]


@register.filter
def formula_money(amount: int) -> str:
    return money(100 * amount)
