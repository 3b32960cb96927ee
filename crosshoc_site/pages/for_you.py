"""Recommendations for a member. They draw on wishes, leases and reviews, and so on three apps."""

from itertools import starmap

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.browse.orders import MOST_POPULAR
from catalog.browse.overview import overview_for
from catalog.browse.query import PAGE_SIZE
from catalog.cards import Card, CardMaker
from catalog.decks import deck_of
from catalog.models import Game
from catalog.recommending.personal import recommend
from catalog.recommending.preferences import Preference
from crosshoc_site.foundation.accounts.authentication import MemberRequest
from deck.models import Lease

STARTERS = 8


def recommended_cards(request: MemberRequest, count: int) -> list[Card]:
    user = request.user
    leases = Lease.objects.genuine().filter(user=user)
    ratings = user.reviews.values_list("game_id", "rating", "created_at")
    preferences = [
        *starmap(Preference.from_wish, user.wishes.values_list("game_id", "created_at")),
        *starmap(Preference.from_lease, leases.values_list("game_id", "starts_at")),
        *starmap(Preference.from_rating, ratings),
    ]
    found = recommend(preferences, overview_for(request), deck_of(request))
    return CardMaker(request).recommended(found[:count])


@require_safe
@login_required
def for_you(request: MemberRequest) -> HttpResponse:
    cards = recommended_cards(request, PAGE_SIZE)
    starters = [] if cards else list(Game.objects.listed().order_by(*MOST_POPULAR)[:STARTERS])
    context = {"cards": cards, "starters": CardMaker(request).cards(starters)}
    return render(request, "catalog/for_you.html", context)
