"""The box on a game's page in which a member chooses months and copies, and sees the price."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, QueryDict

from catalog.models import Game
from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import BadInput, TooMany, WrongState
from deck import checkout, codes, credit, gateways, quotes
from deck.leasing import covered_until
from deck.models import CreditEntry, Loan, Offer
from deck.stock import holds, loans, offers


@dataclass(frozen=True)
class Shelf:
    """One stored offer, as it stands for the reader."""

    offer: Offer
    most_copies: int
    place: holds.Place | None
    waiting: int
    is_own: bool


def read_choice(data: QueryDict) -> tuple[int, int]:
    try:
        months = int(data.get("months", quotes.DEFAULT_MONTHS))
        return months, int(data.get("copies", quotes.DEFAULT_COPIES))
    except ValueError as error:
        raise BadInput("Months and copies are whole numbers.") from error


def read_shown_price(data: QueryDict) -> Decimal | None:
    """The monthly price that the form's page showed. It is compared, and never charged."""
    shown = data.get("shown", "")
    return Decimal(shown) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]{2})?", shown) else None


def with_code(request: HttpRequest, basket: checkout.Basket, typed: str) -> checkout.Basket:
    basket = replace(basket, code=codes.find(request, typed))
    basket.check_code(request.user.pk)
    return basket


def url_with_choice(game: Game, months: int, copies: int, **more: object) -> str:
    """`more` can be the platform, the code, and whether to renew."""
    choice = {"months": months, "copies": copies} | more
    given = {name: 1 if value is True else value for name, value in choice.items() if value}
    return f"{game.get_absolute_url()}?{urlencode(given)}#lease"


def lease_box_context(request: HttpRequest, game: Game) -> dict[str, Any]:
    context: dict[str, Any] = {
        "game": game,
        "terms": quotes.DISCOUNT_PERCENT.items(),
        "copy_counts": quotes.COPIES,
        "can_pay": gateways.can_take_payments(),
        "prices_include_tax": settings.STRIPE_TAX,
        "keeps_credit": "keep_credit" in request.GET,
        "renew": "renew" in request.GET,
        **_members_own(request, game),
    }
    try:
        quote = quotes.quote_for(game, *read_choice(request.GET))
    except BadInput as refusal:
        quote = quotes.quote_for(game, quotes.DEFAULT_MONTHS, quotes.DEFAULT_COPIES)
        context["problem"] = refusal.message
    context |= _totals(request, checkout.Basket([checkout.Item(game, quote)], context["renew"]))
    try:
        quotes.check_can_be_leased(game)
    except WrongState as refusal:
        return context | {"obstacle": refusal.message}
    return context | _stock(request, game, context["quote"].copies)


def _totals(request: HttpRequest, basket: checkout.Basket) -> dict[str, Any]:
    typed = request.GET.get("code", "")[:100]
    context = {"price": basket.items[0].quote.price, "quote": basket.quotes[0], "code": typed}
    try:
        return context | {"basket": with_code(request, basket, typed)}
    except (BadInput, TooMany) as refusal:
        return context | {"basket": basket, "code_problem": refusal.message}


def _stock(request: HttpRequest, game: Game, copies: int) -> dict[str, Any]:
    user = member_or_none(request)
    if not (shelves := [_shelf(offer, user) for offer in offers.stored(game)]):
        return {"leasable": True}
    leasable = [shelf for shelf in shelves if shelf.most_copies]
    context: dict[str, Any] = {"shelves": shelves, "leasable": leasable}
    if not leasable:
        return context
    chosen = max(leasable, key=lambda shelf: _likelihood(shelf, request.GET))
    most = max(copies, *(shelf.most_copies for shelf in leasable))
    shortage = loans.shortage(chosen.offer, chosen.most_copies, copies)
    return context | {"chosen": chosen, "copy_counts": range(1, most + 1), "shortage": shortage}


def _likelihood(shelf: Shelf, asked: QueryDict) -> tuple[bool, ...]:
    offer = shelf.offer
    is_asked = asked.get("platform") == offer.platform or asked.get("offer") == str(offer.pk)
    return is_asked, bool(shelf.place), shelf.is_own


def _shelf(offer: Offer, user: User | None) -> Shelf:
    own = loans.loans_of(offer, user.pk if user else None)
    most = loans.most_copies(offer, own)
    # Somebody who is in the queue either has nothing to lease, or has a unit kept for them.
    hold = offer.holds.filter(user=user).first() if user and (own or not most) else None
    waiting = 0 if most or hold else offer.holds.filter(ready_until=None).count()
    is_own = any(loan.state == Loan.State.LENT for loan in own)
    return Shelf(offer, most, holds.place_of(hold) if hold else None, waiting, is_own)


def _members_own(request: HttpRequest, game: Game) -> dict[str, Any]:
    user = member_or_none(request)
    # Most who look at a game have never ordered it or had credit, which is quick to ask.
    buyer = user if user and game.order_lines.filter(order__user=user).exists() else None
    has_had_credit = user and CreditEntry.objects.filter(user=user).exists()
    return {
        "covered_until": buyer and covered_until(buyer.pk, game.pk),
        "subscription": buyer and checkout.subscription_to(buyer, game),
        "credit_cents": credit.spendable_by(user) if user and has_had_credit else 0,
    }
