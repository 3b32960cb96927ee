from typing import Any

from django import template

from catalog.browse import navigation
from catalog.browse.overview import overview_for
from catalog.browse.query import EVERYTHING
from catalog.models import Genre
from crosshoc_site.accounts.authentication import member_or_none

register = template.Library()


@register.simple_tag(takes_context=True)
def catalog_navigation(context: template.RequestContext) -> dict[str, Any]:
    request = context.request
    return navigation.navigation(
        overview_for(request), context.get("query"), member_or_none(request)
    )


@register.filter
def genres_url(genres: list[Genre]) -> str:
    """The best rated of any of these genres."""
    return EVERYTHING.but(genre=tuple(genre.slug for genre in genres), sort="average-rating").url
