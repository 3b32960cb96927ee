"""The box on a game's page in which a member chooses months and copies, and sees the price."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, QueryDict

from catalog.models import Game
from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from deck import checkout, credit, gateways, quotes
from deck.leasing import covered_until
from deck.models import CreditEntry


def read_choice(data: QueryDict) -> tuple[int, int]:
    try:
        months = int(data.get("months", quotes.DEFAULT_MONTHS))
        return months, int(data.get("copies", quotes.DEFAULT_COPIES))
    except ValueError as error:
        raise BadInput("Months and copies are whole numbers.") from error


def read_shown_price(data: QueryDict) -> int | None:
    """The monthly price that the form's page showed. It is compared, and never charged."""
    shown = data.get("shown", "")
    return int(shown) if shown.isascii() and shown.isdigit() and len(shown) < 5 else None


def url_with_choice(game: Game, months: int, copies: int, *, renew: bool = False) -> str:
    choice = {"months": months, "copies": copies} | ({"renew": 1} if renew else {})
    return f"{game.get_absolute_url()}?{urlencode(choice)}#lease"


def lease_box_context(request: HttpRequest, game: Game) -> dict[str, Any]:
    context: dict[str, Any] = {
        "game": game,
        "terms": quotes.DISCOUNT_PERCENT.items(),
        "copy_counts": quotes.COPIES,
        "can_pay": gateways.can_take_payments(),
        "renew": "renew" in request.GET,
        **_members_own(request, game),
    }
    try:
        context["quote"] = quotes.quote_for(game, *read_choice(request.GET))
    except BadInput as refusal:
        context["quote"] = quotes.quote_for(game, quotes.DEFAULT_MONTHS, quotes.DEFAULT_COPIES)
        context["problem"] = refusal.message
    try:
        quotes.check_can_be_leased(game)
    except WrongState as refusal:
        context["obstacle"] = refusal.message
    return context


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
