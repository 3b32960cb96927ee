from typing import Any

from django import template

from neocrush.chat.models import MAX_LENGTH
from neocrush.chat.services import REACTIONS

register = template.Library()


@register.inclusion_tag("neocrush/chat/chat.html", takes_context=True)
def chat(context: template.Context, room: str) -> dict[str, Any]:
    page = {name: context.get(name) for name in ("user", "come_back", "csrf_token")}
    return page | {"room": room, "reactions": REACTIONS, "max_length": MAX_LENGTH}
