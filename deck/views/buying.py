"""The lease box and the cart, up to the redirect to the checkout."""

from dataclasses import replace
from urllib.parse import urldefrag

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import replace_url

from catalog.cards import CardMaker
from catalog.models import Game
from catalog.views.games import open_game
from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.web.http import PageRequest, see_other, sign_in_first
from crosshoc_site.foundation.web.money import in_cents, money
from crosshoc_site.foundation.web.refusals import BadInput, Refusal, TooMany, WrongState
from deck import checkout, codes, credit, gateways, quotes
from deck.cart import Cart, Contents
from deck.lease_box import (
    lease_box_context,
    read_choice,
    read_shown_price,
    url_with_choice,
    with_code,
)
from deck.leasing import coverage
from deck.views.redirects import leave_for
from deck.views.refusals import explain

CHANGED = "Your cart or its prices have changed since that page was shown. Check it, then pay."


@require_safe
def quote(request: HttpRequest, game_id: int) -> HttpResponse:
    game = open_game(request, game_id)
    context = lease_box_context(request, game)
    status = 422 if "problem" in context else 200
    response = render(request, "deck/quote.html", context, status=status)
    # With the choice in the address, a reload or going back from the checkout keeps it.
    terms = context["quote"].months, context["quote"].copies
    platform = context["chosen"].offer.platform if "chosen" in context else ""
    chosen = url_with_choice(
        game, *terms, platform=platform, renew=context["renew"], code=context["code"]
    )
    return replace_url(response, urldefrag(chosen).url)


@require_POST
def lease(request: PageRequest, game_id: int) -> HttpResponse:
    game = open_game(request, game_id)
    back = game.get_absolute_url()
    try:
        item = _item_in(request, game)
        months, copies = item.quote.months, item.quote.copies
        renew, code = "renew" in request.POST, request.POST.get("code", "")[:100]
        more = {"platform": item.platform, "keep_credit": _keeps_credit(request.POST)}
        back = url_with_choice(game, months, copies, renew=renew, code=code, **more)
        if "only_quote" in request.POST:
            return see_other(back)
        if "to_cart" in request.POST:
            return _add_to_cart(request, item)
        return _lease_now(request, item, back)
    except Refusal as refusal:
        return explain(request, refusal, back)


def _item_in(request: HttpRequest, game: Game) -> checkout.Item:
    return checkout.item_for(game, *read_choice(request.POST), request.POST.get("platform", ""))


def _add_to_cart(request: HttpRequest, item: checkout.Item) -> HttpResponse:
    if "renew" in request.POST:
        raise WrongState("A cart is prepaid. Untick auto-renew, or lease this game by itself.")
    Cart(request).put(item, read_shown_price(request.POST))
    if code := request.POST.get("code", "")[:100]:
        request.session[codes.IN_SESSION] = code
    messages.success(request, f"{item.game.title} is in your cart.")
    return see_other(reverse("cart"))


def _lease_now(request: PageRequest, item: checkout.Item, back: str) -> HttpResponse:
    if not (user := member_or_none(request)):
        return sign_in_first(request, then=back)
    basket = checkout.Basket(
        [item], "renew" in request.POST, "use_credit" in request.POST, takes_held_credit=True
    )
    basket = with_code(request, basket, request.POST.get("code", ""))
    _check_is_as_shown(request.POST, basket)
    return leave_for(request, checkout.order_basket(user, basket).onward_url)


def _check_is_as_shown(form: QueryDict, basket: checkout.Basket) -> None:
    """Store credit can pay at once, with no checkout on which to notice another total."""
    shown, cents = read_shown_price(form), basket.quotes[0].price.cents
    if shown is not None and in_cents(shown) != cents:
        change = f"from {money(in_cents(shown))} to {money(cents)} a month"
        raise WrongState(f"The price has changed {change}. Nothing was charged.")
    if basket.code and form.get("shown_code", basket.code.terms) != basket.code.terms:
        raise WrongState("The code has changed since that total was shown. Nothing was charged.")


def _cart_with_code(request: HttpRequest) -> tuple[Contents, str]:
    """And why its code does not apply, if it does not."""
    contents = Cart(request).contents()
    try:
        basket = with_code(request, contents.basket, request.session.get(codes.IN_SESSION, ""))
    except (BadInput, TooMany) as refusal:
        # Any other may apply again once the cart has changed.
        if isinstance(refusal, codes.NoSuchCode):
            del request.session[codes.IN_SESSION]
        return contents, refusal.message
    return replace(contents, code=basket.code), ""


@require_POST
def set_code(request: HttpRequest) -> HttpResponse:
    request.session[codes.IN_SESSION] = request.POST.get("code", "")[:100].strip()
    return see_other(reverse("cart") + "?keep_credit=1" * _keeps_credit(request.POST))


def _keeps_credit(form: QueryDict) -> bool:
    return "has_credit" in form and "use_credit" not in form


@never_cache
@require_safe
def cart(request: HttpRequest) -> HttpResponse:
    user, maker = member_or_none(request), CardMaker(request)
    contents, code_problem = _cart_with_code(request)
    total_cents = contents.basket.total_cents
    games = [entry.item.game for entry in contents.entries]
    ends = coverage(user.pk, [game.pk for game in games]) if user else {}
    rows = zip(contents.entries, maker.cards(games), [ends.get(g.pk) for g in games], strict=True)
    usable = credit.usable(credit.spendable_by(user), total_cents) if user else 0
    context = {
        "contents": contents,
        "rows": list(rows),
        "terms": quotes.DISCOUNT_PERCENT.items(),
        "copy_counts": quotes.COPIES,
        "usable_credit": usable,
        "left_to_pay": total_cents - usable,
        "code_problem": code_problem,
        "code": request.session.get(codes.IN_SESSION, ""),
        "can_pay": gateways.can_take_payments(),
    }
    return render(request, "deck/cart.html", context)


@require_POST
def change_cart(request: HttpRequest, game_id: int) -> HttpResponse:
    try:
        if "remove" in request.POST:
            Cart(request).remove(game_id)
        else:
            game = open_game(request, game_id)
            Cart(request).put(_item_in(request, game), read_shown_price(request.POST))
    except Refusal as refusal:
        messages.error(request, refusal.message)
    return see_other(reverse("cart"))


@require_POST
def pay_for_cart(request: PageRequest) -> HttpResponse:
    back = reverse("cart")
    if not (user := member_or_none(request)):
        return sign_in_first(request, then=back)
    if request.POST.get("code", "")[:100].strip() not in (
        "",
        request.session.get(codes.IN_SESSION),
    ):
        messages.info(request, "You had not applied that code yet. Check the total, then pay.")
        return set_code(request)
    contents, code_problem = _cart_with_code(request)
    if not contents.items:
        # As after a second click, when credit has paid for the first.
        return see_other(back if contents.entries else reverse("deck"))
    try:
        if request.POST.get("shown") != contents.fingerprint:
            raise WrongState(f"{code_problem} {CHANGED}".strip())
        basket = replace(contents.basket, use_credit="use_credit" in request.POST)
        return leave_for(request, checkout.order_basket(user, basket).onward_url)
    except Refusal as refusal:
        return explain(request, refusal, back)
