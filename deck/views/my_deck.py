"""My Deck, a leased game's own page, and its seats."""

from itertools import chain, groupby

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from catalog.cards import CardMaker
from catalog.merging import current_id
from catalog.models import Game
from crosshoc_site.foundation.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.foundation.web.http import PageRequest, absolute, see_other, sign_in_first
from crosshoc_site.foundation.web.refusals import NotFound, Refusal
from deck import access, credit, lost_seats
from deck.holdings import Holding, holdings_of
from deck.models import LeaseSeat, OrderStatus
from deck.stock import delivery, holds
from deck.views.refusals import explain

A_PAGE = 24
SHELVES = {
    "ending": "Ending soon",
    "running": "Active",
    "scheduled": "Starting later",
    "ended": "Past",
}


def _shelf_of(holding: Holding) -> str:
    if holding.status in ("scheduled", "ended"):
        return holding.status
    return "ending" if holding.is_ending_soon else "running"


def _in_shelf_order(holdings: list[Holding]) -> list[Holding]:
    """The soonest to end come first, but of those that are past, the latest."""
    shelves: dict[str, list[Holding]] = {name: [] for name in SHELVES}
    for holding in holdings:
        shelves[_shelf_of(holding)].append(holding)
    shelves["ended"].reverse()
    return list(chain(*shelves.values()))


@require_safe
@login_required
def my_deck(request: MemberRequest) -> HttpResponse:
    user, maker = request.user, CardMaker(request)
    page = Paginator(_in_shelf_order(holdings_of(user)), A_PAGE).get_page(request.GET.get("page"))
    shelves = {
        name: [(holding, maker.card(holding.current.game)) for holding in holdings]
        for name, holdings in groupby(page, _shelf_of)
    }
    seats = user.seats_held.select_related("owner", "game").order_by("id")
    shared = [
        (
            seat,
            maker.card(seat.game),
            access.playable_until(user, seat.game_id),
            access.later_start_of(seat),
        )
        for seat in (() if page.has_previous() else seats)
    ]
    queued = () if page.has_previous() else user.holds.select_related("offer__game")
    is_held = Q(payments__is_held=True, payments__revoked_at=None)
    waiting = user.orders.filter(Q(status=OrderStatus.PROCESSING) | is_held).distinct()
    context = {
        "shelves": [(SHELVES[name], rows) for name, rows in shelves.items() if name != "ended"],
        "past": shelves.get("ended"),
        "page": page,
        "shared": [row for row in shared if any(row[2:])],
        "waiting": waiting,
        "places": [(holds.place_of(hold), maker.card(hold.offer.game)) for hold in queued],
        "credit_cents": credit.balance_of(user.pk),
    }
    return render(request, "deck/my_deck.html", context)


@require_safe
@login_required
def leased_game(request: MemberRequest, game_id: int) -> HttpResponse:
    user, game = request.user, get_object_or_404(Game, pk=current_id(game_id))
    holdings, held = holdings_of(user, game.pk), list(user.seats_held.filter(game=game))
    if not (holdings or held):
        raise Http404
    until, card = access.playable_until(user, game.pk), CardMaker(request).card(game)
    seats = access.seats_of(user, game)
    context = {
        "game": game,
        "card": card,
        "until": until,
        "directions": access.directions_for(game) if until else None,
        "deliveries": delivery.deliveries_to(user, game.pk),
        "downloads": game.downloads.filter(is_complete=True) if until else None,
        "rows": [(holding, card) for holding in reversed(holdings)],
        "seats": [
            (
                seat,
                absolute(seat.get_absolute_url()) if seat.token else "",
                access.later_start_of(seat),
            )
            for seat in seats
        ],
        "help_url": _help_url(holdings),
        "copies": access.copies_of(user, game),
        "held": [(seat, access.later_start_of(seat)) for seat in held],
    }
    return render(request, "deck/leased_game.html", context)


def _help_url(holdings: list[Holding]) -> str:
    """A friend in a seat has no order to write about."""
    if own := next((each for each in holdings if each.status != "ended"), None):
        return f"{reverse('write_about_order', args=[own.order.pk])}?line={own.line.pk}"
    return f"{reverse('feedback')}?topic=lease"


def _seats_url(game_id: int) -> str:
    return f"{reverse('leased_game', args=[game_id])}#seats"


@require_POST
@login_required
def invite(request: MemberRequest, game_id: int, number: int) -> HttpResponse:
    try:
        access.invite(request.user, get_object_or_404(Game, pk=game_id), number)
    except NotFound as refusal:
        raise Http404 from refusal
    return see_other(_seats_url(game_id))


@require_POST
@login_required
def free_seat(request: MemberRequest, seat_id: int) -> HttpResponse:
    try:
        seat = access.free_seat(request.user, seat_id)
    except NotFound as refusal:
        raise Http404 from refusal
    is_owner = seat.owner_id == request.user.pk
    lost_seats.remember_lost([seat], lost_seats.TAKEN_BACK if is_owner else lost_seats.GIVEN_BACK)
    messages.success(
        request, "The seat is free again." if is_owner else "You have given the seat back."
    )
    return see_other(_seats_url(seat.game_id) if is_owner else reverse("deck"))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def seat_invitation(request: PageRequest, token: str) -> HttpResponse:
    """Opening the link takes nothing, so a chat program's preview cannot use it up."""
    try:
        seat = access.invitation(token)
    except NotFound as refusal:
        return render(request, "deck/invitation.html", {"problem": refusal.message}, status=404)
    if request.method != "POST":
        return _invitation_page(request, seat)
    if not (user := member_or_none(request)):
        return sign_in_first(request, then=request.path)
    try:
        access.take_seat(user, token)
    except Refusal as refusal:
        return explain(request, refusal, request.path)
    messages.success(request, f"{seat.game.title} is in your Deck.")
    return see_other(reverse("leased_game", args=[seat.game_id]))


def _invitation_page(request: HttpRequest, seat: LeaseSeat) -> HttpResponse:
    return render(
        request,
        "deck/invitation.html",
        {
            "seat": seat,
            "starts_at": access.later_start_of(seat),
            "card": CardMaker(request).card(seat.game),
        },
    )
