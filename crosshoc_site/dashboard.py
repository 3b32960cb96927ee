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
from catalog.recommending.personal import games_for
from crosshoc_site.accounts.authentication import MemberRequest
from neocrush.hub.figures import own_figures

SHELF_SIZE = 4
REVIEWS_A_PAGE = 5


@require_safe
@login_required
def dashboard(request: MemberRequest) -> HttpResponse:
    user, maker = request.user, CardMaker(request)
    leases = user.leases.active().not_extended().select_related("game", "line__order")
    running = list(leases.order_by("ends_at"))
    ending_soon = [lease for lease in running if lease.is_ending_soon]
    wished = Game.objects.listed(adult=user.shows_adult_games).filter(wishes__user=user)
    reviews = user.reviews.as_seen_by(user).select_related("game").order_by("-created_at", "-id")
    context = own_figures(user) | {
        "ending_soon": [{"lease": lease, "card": maker.card(lease.game)} for lease in ending_soon],
        "next_to_end": running[0] if running else None,
        "wished": maker.cards(wished.order_by("-wishes__created_at", "-id")[:SHELF_SIZE]),
        "wishlist_url": wishlist_url(user),
        "wish_count": wished.count(),
        "for_you": maker.recommended(games_for(user, overview_for(request), SHELF_SIZE)),
        "page": Paginator(reviews, REVIEWS_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "dashboard.html", context)
