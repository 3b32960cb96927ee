from typing import Any

from django import template
from django.urls import reverse

register = template.Library()


@register.inclusion_tag("neocrush/clubs/button.html", takes_context=True)
def club_button(
    context: template.Context, route: str, label: str, *ids: object, **options: str
) -> dict[str, Any]:
    """`{% club_button "ban_member" "Ban" membership.pk %}` posts to that route of the page's club.

    The options are a CSS `style`, a question to `confirm`, and an invitation's `code`.
    """
    url = reverse(f"neocrush:{route}", args=[context["club"].pk, *ids])
    page = {name: context.get(name) for name in ("here", "csrf_token")}
    return page | {"url": url, "id": "-".join(map(str, [route, *ids])), "label": label} | options
