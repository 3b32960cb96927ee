from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from catalog.browse import navigation
from catalog.browse.overview import overview_for
from catalog.browse.query import EVERYTHING
from catalog.cards import Card
from catalog.models import Genre
from crosshoc_site.accounts.authentication import member_or_none

register = template.Library()


@register.simple_tag(takes_context=True)
def catalog_navigation(context: template.RequestContext) -> SafeString:
    """The sidebar's links, remembered under all that marks or counts one of them."""
    request, query = context.request, context.get("query")
    overview, user = overview_for(request), member_or_none(request)
    shown = {
        "is_list": bool(query),
        "out_of_band": context.get("out_of_band"),
        "is_member": bool(user),
        "active_leases": context["active_leases"](),
        "path": request.path if request.path in navigation.OWN_PAGES else "",
    }

    def draw() -> SafeString:
        links = navigation.navigation(overview, query, user)
        return render_to_string("shell/navigation.html", shown | {"nav": links})

    marks = query and navigation.marks_of(query, overview)
    return overview.remembered(
        (shown, marks, user and user.shows_adult_games, overview.top_count), draw
    )


@register.simple_tag
def shared_cards(cards: list[Card], is_dated: object) -> SafeString:
    return SafeString("".join(card.html(is_dated=bool(is_dated)) for card in cards))


@register.filter
def genres_url(genres: list[Genre]) -> str:
    """The best rated of any of these genres."""
    return EVERYTHING.but(genre=tuple(genre.slug for genre in genres), sort="average-rating").url
