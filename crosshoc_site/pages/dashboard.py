"""A member's own page, which draws on every feature."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.browse.navigation import wishlist_url
from catalog.browse.overview import overview_for
from catalog.cards import CardMaker
from catalog.models import Game
from catalog.recommending.personal import recommend
from crosshoc_site.for_you.services import preferences_of
from crosshoc_site.foundation.accounts.authentication import MemberRequest
from deck.holdings import holdings_of
from neocrush.home.player_stats import own_figures

SHELF_SIZE = 4
REVIEWS_A_PAGE = 5


@require_safe
@login_required
def dashboard(request: MemberRequest) -> HttpResponse:
    user, maker = request.user, CardMaker(request)
    running = [each for each in holdings_of(user) if each.status in ("active", "grace")]
    ending = [each for each in running if not (each.renews or each.is_extended)]
    wished = Game.objects.listed(adult=user.shows_adult_games).filter(wishes__user=user)
    reviews = user.reviews.as_seen_by(user).select_related("game").order_by("-created_at", "-id")
    preferences = preferences_of(user)
    for_you = recommend(preferences, overview_for(request), SHELF_SIZE) if preferences else []
    context = own_figures(user) | {
        "ending_soon": [(h, maker.card(h.current.game)) for h in running if h.is_ending_soon],
        "next_to_end": ending[0].current if ending else None,
        "wished": maker.cards(wished.order_by("-wishes__created_at", "-id")[:SHELF_SIZE]),
        "wishlist_url": wishlist_url(user),
        "wish_count": wished.count(),
        "for_you": maker.recommended(for_you),
        "page": Paginator(reviews, REVIEWS_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "dashboard.html", context)
