from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string

from crosshoc_site.foundation.shop.models import Shop


def bare_page(
    template: str, context: dict[str, Any], status: int, headers: dict[str, str] | None = None
) -> HttpResponse:
    """An error page. It uses neither the request nor the database, as either may be at fault."""
    html = render_to_string(template, context | {"shop": Shop.last_read()})
    return HttpResponse(html, status=status, headers=headers)
