"""The cart. A visitor's is kept in their session, and joins their account's at sign-in."""

from dataclasses import dataclass, replace
from decimal import Decimal
from hashlib import sha256
from typing import NamedTuple

from django.db import transaction
from django.http import HttpRequest

from catalog.merging import current_id
from catalog.models import Game
from catalog.price_list import Price, PriceList
from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.web.money import in_cents
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from deck.checkout import Basket, Item
from deck.models import CartLine, DiscountCode, Offer
from deck.quotes import Quote, check_can_be_leased
from deck.stock import loans, offers

IN_SESSION = "cart"
MOST_GAMES = 50


class Choice(NamedTuple):
    months: int
    copies: int
    # As text in a session, whose JSON has no decimals.
    shown_monthly_price: Decimal | str
    platform: str = ""


# By the game's id.
Choices = dict[int, Choice]


@dataclass(frozen=True)
class CartItem:
    item: Item
    shown_cents: int
    obstacle: str
    # Whether fewer copies might do.
    is_short: bool = False

    @property
    def has_new_price(self) -> bool:
        return self.shown_cents != self.item.quote.price.cents


@dataclass(frozen=True)
class Contents:
    entries: list[CartItem]
    code: DiscountCode | None = None

    @property
    def items(self) -> list[Item]:
        return [entry.item for entry in self.entries if not entry.obstacle]

    @property
    def basket(self) -> Basket:
        return Basket(self.items, is_cart=True, takes_held_credit=True, code=self.code)

    @property
    def fingerprint(self) -> str:
        """The page sends this back, to show that the member saw what they are about to pay for."""
        lines = [(item.terms, item.quote.total_cents) for item in self.items]
        return sha256(repr((lines, self.basket.total_cents)).encode()).hexdigest()


class Cart:
    def __init__(self, request: HttpRequest) -> None:
        self._session, self._user = request.session, member_or_none(request)

    def take_over_visitors_cart(self) -> None:
        if self._user and IN_SESSION in self._session:
            with transaction.atomic():
                for game_id, choice in self._in_session().items():
                    if Game.objects.filter(pk=game_id).exists():
                        self._store(game_id, choice)
            del self._session[IN_SESSION]

    def _in_session(self) -> Choices:
        stored = self._session.get(IN_SESSION, [])
        return {current_id(pk): Choice(*choice) for pk, *choice in stored}

    def _choices(self) -> Choices:
        if not self._user:
            return self._in_session()
        self.take_over_visitors_cart()
        lines = self._user.cart_lines.values_list("game", *Choice._fields)
        return {pk: Choice(*choice) for pk, *choice in lines}

    def _store(self, game_id: int, choice: Choice) -> None:
        if self._user:
            CartLine.objects.update_or_create(choice._asdict(), user=self._user, game_id=game_id)
        else:
            self._keep_in_session(self._in_session() | {game_id: choice})

    def _keep_in_session(self, choices: Choices) -> None:
        self._session[IN_SESSION] = [[game_id, *choice] for game_id, choice in choices.items()]

    def put(self, item: Item, shown_monthly_price: Decimal | None) -> None:
        """A game is in the cart once, so putting it again changes its terms."""
        game, quote, choices = item.game, item.quote, self._choices()
        self._check(item, offers.stored(game))
        if game.pk not in choices and len(choices) >= MOST_GAMES:
            raise WrongState(f"A cart holds {MOST_GAMES} games. Pay for these first.")
        shown = shown_monthly_price or quote.price.units
        self._store(game.pk, Choice(quote.months, quote.copies, str(shown), item.platform))

    def _check(self, item: Item, stored: list[Offer]) -> Offer:
        """A cart reserves nothing, so its games can run out while they are in it."""
        check_can_be_leased(item.game)
        offer = offers.chosen(item.game, item.platform, stored)
        loans.check_in_stock(offer, self._user.pk if self._user else None, item.quote.copies)
        return offer

    def remove(self, game_id: int) -> None:
        if self._user:
            self.take_over_visitors_cart()
            self._user.cart_lines.filter(game__pk=game_id).delete()
        else:
            self._keep_in_session(
                {pk: each for pk, each in self._in_session().items() if pk != game_id}
            )

    def contents(self) -> Contents:
        """Priced afresh."""
        choices = self._choices()
        games = Game.objects.open_to(self._user).in_bulk(choices)
        for gone in choices.keys() - games.keys():
            self.remove(gone)
        prices, stored = PriceList(), offers.stored_for(games.values())
        return Contents(
            [
                self._entry(games[pk], prices.of(games[pk]), choice, stored[pk])
                for pk, choice in choices.items()
                if pk in games
            ]
        )

    def _entry(self, game: Game, price: Price, choice: Choice, stored: list[Offer]) -> CartItem:
        item = Item(game, Quote(price, choice.months, choice.copies), choice.platform)
        shown = in_cents(Decimal(choice.shown_monthly_price))
        try:
            offer = self._check(item, stored)
        except (BadInput, WrongState) as refusal:
            return CartItem(item, shown, refusal.message, refusal.code == "out_of_stock")
        return CartItem(replace(item, platform=offer.platform), shown, "")


def size_in_session(request: HttpRequest) -> int:
    return len(request.session.get(IN_SESSION, []))


def size_for(request: HttpRequest) -> int:
    """The number on the cart's button."""
    if not (user := member_or_none(request)):
        return size_in_session(request)
    if size_in_session(request):
        Cart(request).take_over_visitors_cart()
    return len(CartLine.objects.filter(user_id=user.pk).values_list("pk").order_by())
