from urllib.parse import urldefrag
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import replace_url

from catalog.cards import CardMaker
from catalog.views import open_game
from crosshoc_site.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.common.errors import Refusal
from crosshoc_site.common.http import PageRequest, see_other, sign_in_first
from deck import checkout, settlement
from deck.gateways import trial
from deck.lease_box import lease_box_context, read_choice, url_with_choice
from deck.models import Order, OrderStatus, Provider


@require_safe
@login_required
def my_deck(request: MemberRequest) -> HttpResponse:
    maker = CardMaker(request)
    leases = request.user.leases.select_related("game", "line__order").order_by("ends_at")
    entries = [{"lease": lease, "card": maker.card(lease.game)} for lease in leases]
    statuses = [lease.status for lease in leases]
    context = {
        status: [entry for entry, its in zip(entries, statuses, strict=True) if its == status]
        for status in ("active", "scheduled", "ended")
    }
    return render(request, "deck/my_deck.html", context)


@require_safe
def quote(request: HttpRequest, game_id: int) -> HttpResponse:
    game = open_game(request, game_id)
    context = lease_box_context(request, game)
    status = 422 if "problem" in context else 200
    response = render(request, "deck/breakdown.html", context, status=status)
    # With the choice in the address, a reload or going back from the checkout keeps it.
    chosen = url_with_choice(game, context["quote"].months, context["quote"].copies)
    return replace_url(response, urldefrag(chosen).url)


@require_POST
def lease(request: PageRequest, game_id: int) -> HttpResponse:
    game, user = open_game(request, game_id), member_or_none(request)
    back = game.get_absolute_url()
    try:
        months, copies = read_choice(request.POST)
        back = url_with_choice(game, months, copies)
        if "only_quote" in request.POST:
            return see_other(back)
        if not user:
            return sign_in_first(request, then=back)
        return see_other(checkout.place_order(user, game, months, copies).checkout_url)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return see_other(back)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def test_checkout(request: MemberRequest, order_id: UUID) -> HttpResponse:
    """Stands where Stripe's hosted page will, and like it only reports back through `sync`."""
    if not settings.TEST_PAYMENTS:
        raise Http404
    order = get_object_or_404(request.user.orders, pk=order_id, provider=Provider.TEST)
    if request.method == "POST":
        (trial.cancel if "cancel" in request.POST else trial.pay)(order)
    if request.method == "POST" or settlement.sync(order.pk).status != OrderStatus.OPEN:
        return see_other(reverse("order_return", args=[order.pk]))
    maker = CardMaker(request)
    lines = [
        {
            "line": line,
            "card": maker.card(line.game),
            "starts_at": settlement.covered_until(order.user_id, line.game_id),
        }
        for line in order.lines.select_related("game")
    ]
    return render(request, "deck/test_checkout.html", {"order": order, "lines": lines})


@never_cache
@require_safe
@login_required
def order_return(request: MemberRequest, order_id: UUID) -> HttpResponse:
    """Where a checkout sends its buyer. The visit proves nothing; the provider is asked."""
    order = settlement.sync(get_object_or_404(request.user.orders, pk=order_id).pk)
    if order.status == OrderStatus.PAID:
        titles = ", ".join(line.title for line in order.lines.all())
        messages.success(request, f"{titles} is in your Deck.")
        return see_other(reverse("deck"))
    if order.status == OrderStatus.REVIEW:
        messages.warning(request, "Your payment differs from the order. Staff will look into it.")
        return see_other(reverse("deck"))
    messages.info(request, "The checkout was not completed, and nothing was charged.")
    return see_other(_back_to_lease_box(order))


def _back_to_lease_box(order: Order) -> str:
    line = order.lines.select_related("game")[0]
    return url_with_choice(line.game, line.months, line.copies)
