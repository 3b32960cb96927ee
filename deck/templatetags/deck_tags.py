from typing import Any

from django import template

from catalog.models import Game
from deck.lease_box import lease_box_context

register = template.Library()


@register.inclusion_tag("deck/lease_box.html", takes_context=True)
def lease_box(context: template.RequestContext, game: Game) -> dict[str, Any]:
    return lease_box_context(context.request, game) | {"flag": context["card"].flag}
