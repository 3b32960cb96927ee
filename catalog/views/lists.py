from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from catalog import previews
from catalog.browse import calendar, listing
from catalog.browse.census_facets import facets_for
from catalog.browse.controls import Controls, pager
from catalog.browse.facets import Facets
from catalog.browse.listing import Listing
from catalog.browse.navigation import genre_url
from catalog.browse.orders import MOST_POPULAR
from catalog.browse.overview import overview_for
from catalog.browse.query import PAGE_SIZE, CatalogQuery, parse
from catalog.browse.alternatives import ways_out
from catalog.cards import Card, CardMaker, Wishlist
from catalog.jinja import draw
from catalog.models import Game, Status
from catalog.recommending.personal import games_for
from catalog.search.finder import shorter_query
from catalog.text import slug_of
from crosshoc_site.foundation.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.http import PageRequest

SHELF_SIZE = 4
SUGGESTIONS = 6
STARTERS = 8


@require_safe
@vary_on_headers("HX-Request")
def browse(request: PageRequest) -> HttpResponse:
    query, dropped = parse(request.GET)
    if query.q:
        limits.SEARCHES.take_for(request)
    shown = _list_context(request, query) | {"dropped": dropped}
    context = {"query": query, "preview": shown["preview"], "list": draw("list.jinja", shown)}
    is_swap = request.htmx and not request.htmx.history_restore_request
    response = render(request, f"catalog/{'swap' if is_swap else 'browse'}.html", context)
    if is_swap and not dropped:
        # Forms send their empty and default fields too, which a link to share can do without.
        is_same_list = request.htmx.current_url_abs_path in (query.url, query.url_with_panel)
        address = query.url_with_panel if shown["facets"] else query.url
        response["HX-Replace-Url" if is_same_list else "HX-Push-Url"] = address
    return response


def _list_context(request: HttpRequest, query: CatalogQuery) -> dict[str, Any]:
    found = Listing(query, overview_for(request), member_or_none(request))
    controls, maker = Controls(query, found.overview), CardMaker(request)
    games = _shelves(found, maker) or _page(found, controls, maker)
    featured = listing.featured_games(found.overview) if controls.is_front_page else []
    return {
        "shelves": [],
        "sheet": None,
        **games,
        "query": query,
        "user": request.user,
        "overview": found.overview,
        "controls": controls,
        "correction": found.search and found.search.correction,
        "facets": _facets(request, found),
        "featured": maker.cards(featured),
        **_wishlist(request, found, maker, games["cards"]),
        "preview": previews.of_list(controls, games["cards"], games["total"]),
    }


def _wishlist(
    request: HttpRequest, found: Listing, maker: CardMaker, cards: list[Card]
) -> dict[str, Any]:
    query = found.query
    if not (query.mine == "wishlist" and found.user):
        return {"wishlist": None, "archived": []}
    # Without its last card, a page would be past the end of the list.
    back = query.but(page=query.page - 1) if len(cards) == 1 and query.page > 1 else query
    url = back.url_with_panel if request.GET.get("filters") == "open" else back.url
    wished = Game.objects.open_to(found.user).filter(wishes__user=found.user)
    archived = wished.filter(status=Status.ARCHIVED).order_by("sort_key").for_cards()
    return {"wishlist": Wishlist.at(url, request), "archived": maker.cards(archived)}


def _facets(request: HttpRequest, found: Listing) -> Facets | None:
    """The counts take a query each, so they are made only while the panel is open."""
    if request.GET.get("filters") != "open":
        return None
    return facets_for(
        found, {name: request.GET.get(f"find_{name}", "") for name in ("developer", "tag")}
    )


def _shelves(found: Listing, maker: CardMaker) -> dict[str, Any]:
    filled = found.shelves(SHELF_SIZE) if found.query.section == "genres" else []
    shelves = [
        (genre, maker.cards(games), _shelf_url(found.query, genre.slug)) for genre, games in filled
    ]
    return (
        {"shelves": shelves, "cards": shelves[0][1], "total": found.count(found.query)}
        if shelves
        else {}
    )


def _shelf_url(query: CatalogQuery, genre_slug: str) -> str:
    return query.but(section="all", genre=(genre_slug,), match="any").url


def _page(found: Listing, controls: Controls, maker: CardMaker) -> dict[str, Any]:
    query, page = found.query, found.page(PAGE_SIZE)
    has_sheet = query.range == "calendar" and query.page == 1 and not query.day
    return {
        "cards": maker.cards(page.games),
        "total": page.total,
        "pager": pager(query, page),
        "first_page_url": query.but().url,
        "sheet": calendar.month_sheet(found, maker) if has_sheet else None,
        "ways_out": [] if page.total else ways_out(found, controls),
    }


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    limits.SEARCHES.take_for(request)
    query = CatalogQuery(q=parse(request.GET)[0].q)
    found = Listing(query, overview_for(request), None)
    if not found.search:
        return HttpResponse()
    page, typed = found.page(SUGGESTIONS), slug_of(query.q)
    genres = [
        g for g in found.overview.genres.values() if len(typed) > 2 and g.slug.startswith(typed)
    ]
    context = {
        "query": query,
        "cards": CardMaker(request).cards(page.games),
        "total": page.total,
        "correction": found.search.correction,
        "genres": [(genre, genre_url(genre)) for genre in genres],
        "shorter": "" if page.total else shorter_query(query.q, found.listed),
    }
    return HttpResponse(draw("suggestions.jinja", context))


@require_safe
@login_required
def for_you(request: MemberRequest) -> HttpResponse:
    maker = CardMaker(request)
    cards = maker.recommended(games_for(request.user, overview_for(request), PAGE_SIZE))
    starters = [] if cards else list(Game.objects.listed().order_by(*MOST_POPULAR)[:STARTERS])
    return render(
        request, "catalog/for_you.html", {"cards": cards, "starters": maker.cards(starters)}
    )
