from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from catalog import services
from catalog.browse import controls, listing
from catalog.browse.overview import overview_for
from catalog.browse.query import PAGE_SIZE, CatalogQuery, parse
from catalog.cards import CardMaker
from catalog.covers import picture_of
from catalog.models import Game
from catalog.similar import similar_games
from crosshoc_site.accounts.authentication import member_or_none
from crosshoc_site.common.http import PageRequest, see_other, sign_in_first

SHELF_SIZE = 4


@require_safe
@vary_on_headers("HX-Request")
def browse(request: PageRequest) -> HttpResponse:
    query, dropped = parse(request.GET)
    around = controls.Controls(query, overview_for(request))
    maker = CardMaker(request)
    context = _results(request, query, maker) | {
        "query": query,
        "dropped": dropped,
        "controls": around,
        "featured": maker.cards(listing.featured_games()) if around.is_front_page else [],
    }
    is_swap = request.htmx and not request.htmx.history_restore_request
    response = render(request, f"catalog/{'swap' if is_swap else 'browse'}.html", context)
    if is_swap and not dropped:
        # Forms send their empty and default fields too, which a link to share can do without.
        response["HX-Push-Url"] = query.url
    return response


def _results(request: HttpRequest, query: CatalogQuery, maker: CardMaker) -> dict[str, Any]:
    overview = overview_for(request)
    games = listing.find_games(query, overview, member_or_none(request))
    if query.section == "genres":
        shelves = [
            {
                "genre": genre,
                "cards": maker.cards(found),
                "url": query.but(section="all", genre=(genre.slug,), match="any").url,
            }
            for genre, found in listing.shelves(games, query, overview, SHELF_SIZE)
        ]
        if shelves:
            return {"shelves": shelves, "total": games.count()}
    page = listing.page_of(games, query.page, PAGE_SIZE)
    return {
        "cards": maker.cards(page.games),
        "total": page.total,
        "pager": controls.pager(query, page),
        "first_page_url": query.but().url,
    }


def open_game(request: HttpRequest, game_id: int) -> Game:
    return get_object_or_404(Game.objects.open_to(member_or_none(request)), pk=game_id)


@require_safe
def game_page(request: HttpRequest, game_id: int, slug: str = "") -> HttpResponse:
    game = open_game(request, game_id)
    if slug != game.slug:
        return redirect(f"{game.get_absolute_url()}?{request.GET.urlencode()}".removesuffix("?"))
    maker, user = CardMaker(request), member_or_none(request)
    context = {
        "game": game,
        "card": maker.card(game),
        "screenshots": [picture_of(screenshot) for screenshot in game.screenshots.all()],
        "developers": list(game.developers.all()),
        "platforms": list(game.platforms.all()),
        "tags": list(game.tags.all()),
        "similar": maker.cards(similar_games(game)),
        "is_wished": user is not None and game.wishes.filter(user=user).exists(),
    }
    return render(request, "catalog/game.html", context)


@require_POST
def wish(request: PageRequest, game_id: int) -> HttpResponse:
    game = open_game(request, game_id)
    if not (user := member_or_none(request)):
        return sign_in_first(request, then=game.get_absolute_url())
    is_wished = request.POST.get("wished") == "1"
    services.set_wish(user, game.pk, wished=is_wished)
    messages.success(request, f"{game.title} is {'on' if is_wished else 'off'} your wishlist.")
    if not request.htmx:
        return see_other(game.get_absolute_url())
    return render(request, "catalog/wish_swap.html", {"game": game, "is_wished": is_wished})
