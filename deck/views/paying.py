"""The test checkout, the ways back from a checkout, and Stripe's webhook."""

from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from catalog.cards import CardMaker
from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.web.http import see_other
from crosshoc_site.foundation.web.refusals import Refusal, Unavailable
from deck import checkout, codes, deliveries, reconciling, settlement, stopping
from deck.gateways import trial
from deck.lease_box import url_with_choice
from deck.leasing import covered_until
from deck.models import Order, OrderStatus, Provider


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def test_checkout(request: MemberRequest, order_id: UUID) -> HttpResponse:
    """Stands in for Stripe's hosted page, and like it only reports back through `sync`."""
    if not settings.TEST_PAYMENTS:
        raise Http404
    order = get_object_or_404(request.user.orders, pk=order_id, provider=Provider.TEST)
    # First, since that closes the checkout of a game which is no longer on offer.
    is_open = settlement.sync(order.pk).status == OrderStatus.OPEN
    if request.method == "POST":
        (trial.cancel if "cancel" in request.POST else trial.pay)(order)
    if request.method == "POST" or not is_open:
        return see_other(reverse("order_return", args=[order.pk]))
    maker = CardMaker(request)
    lines = [
        (line, maker.card(line.game), covered_until(order.user_id, line.game_id))
        for line in order.lines.select_related("game")
    ]
    return render(request, "deck/test_checkout.html", {"order": order, "lines": lines})


@require_safe
@login_required
def order_return(request: MemberRequest, order_id: UUID) -> HttpResponse:
    """Where a checkout sends its buyer. The visit proves nothing; the provider is asked."""
    order = get_object_or_404(request.user.orders, pk=order_id)
    with suppress(Unavailable):
        order = settlement.sync(order.pk)
    is_polling = "HX-Request" in request.headers
    # Stripe can send the buyer here a moment before it says that they have paid.
    may_be_paid = order.status == OrderStatus.OPEN and order.provider == Provider.STRIPE
    if may_be_paid or order.status == OrderStatus.PROCESSING:
        return (
            HttpResponse(status=204)
            if is_polling
            else render(request, "deck/confirming.html", {"order": order})
        )
    address = _tell_outcome(request, order)
    return HttpResponseClientRedirect(address) if is_polling else see_other(address)


@require_safe
@login_required
def order_cancelled(request: MemberRequest, order_id: UUID) -> HttpResponse:
    """Stripe's "back" link. Closing the session frees any store credit at once."""
    order = get_object_or_404(request.user.orders, pk=order_id)
    with suppress(Unavailable):
        order = checkout.give_up(order)
    if order.status in (OrderStatus.OPEN, OrderStatus.PROCESSING):
        # Stripe has not said that it is unpaid, so neither can we.
        return see_other(reverse("order_return", args=[order.pk]))
    return see_other(_tell_outcome(request, order))


def _tell_outcome(request: HttpRequest, order: Order) -> str:
    if order.status == OrderStatus.PAID:
        if order.is_from_cart:
            request.session.pop(codes.IN_SESSION, None)
        lines = order.lines.filter(leases__is_revoked=False).distinct()
        if lines:
            what = f"{lines[0].title} is" if len(lines) == 1 else f"{len(lines)} games are"
            messages.success(request, f"{what} in your Deck.")
        return reverse("deck")
    if order.status == OrderStatus.REVIEW:
        messages.warning(request, "Your payment differs from the order. Staff will look into it.")
        return order.get_absolute_url()
    if order.status == OrderStatus.FAILED:
        messages.error(request, "Your payment did not go through, and nothing was charged.")
    else:
        outcome = "The checkout was not completed, and nothing was charged."
        messages.info(request, f"{stopping.withdrawal(order)} {outcome}".strip())
    if order.is_from_cart:
        return reverse("cart")
    line = order.lines.select_related("game")[0]
    return url_with_choice(
        line.game,
        line.months,
        line.copies,
        platform=line.platform,
        renew=order.auto_renew,
        code=order.code,
    )


@csrf_exempt
@require_POST
def stripe_webhook(request: HttpRequest) -> HttpResponse:
    """Any answer but 200 makes Stripe send the event again."""
    if not (settings.STRIPE_SECRET_KEY and settings.STRIPE_WEBHOOK_SECRET):
        return _refused(Unavailable("Stripe is not set up on this site."), 503)
    from deck.gateways.stripe.events import verified

    try:
        event = verified(request.body, request.headers.get("Stripe-Signature", ""))
    except Refusal as refusal:
        if "Stripe-Signature" in request.headers:
            deliveries.note_refused()
        return _refused(refusal, 400)
    deliveries.note_signed(is_live=event.is_live)
    try:
        return JsonResponse({"applied": reconciling.handle(event)})
    except Unavailable as refusal:
        return _refused(refusal, 503)


def _refused(refusal: Refusal, status: int) -> HttpResponse:
    return JsonResponse({"error": refusal.as_json()}, status=status)
