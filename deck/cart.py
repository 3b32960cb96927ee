"""The cart. A visitor's is kept in their session, and joins their account's at sign-in."""

from dataclasses import dataclass
from hashlib import sha256

from django.db import transaction
from django.http import HttpRequest

from catalog.merging import current_id
from catalog.models import Game
from catalog.services import current_monthly_prices
from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.web.refusals import WrongState
from deck.checkout import Basket, Item
from deck.models import CartLine
from deck.quotes import Quote, check_can_be_leased, quote_for

IN_SESSION = "cart"
MOST_GAMES = 50

# Months, copies, and the monthly price that was shown, by the game's id.
Choices = dict[int, tuple[int, int, int]]


@dataclass(frozen=True)
class CartItem:
    item: Item
    shown_monthly_price: int
    obstacle: str

    @property
    def has_new_price(self) -> bool:
        return self.shown_monthly_price != self.item.quote.monthly_price


@dataclass(frozen=True)
class Contents:
    entries: list[CartItem]

    @property
    def items(self) -> list[Item]:
        return [entry.item for entry in self.entries if not entry.obstacle]

    @property
    def total_cents(self) -> int:
        return Basket(self.items).total_cents

    @property
    def fingerprint(self) -> str:
        """The page sends this back, to show that the member saw what they are about to pay for."""
        return sha256(
            repr([(item.terms, item.quote.total) for item in self.items]).encode()
        ).hexdigest()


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
        return {current_id(pk): (months, copies, shown) for pk, months, copies, shown in stored}

    def _choices(self) -> Choices:
        if not self._user:
            return self._in_session()
        self.take_over_visitors_cart()
        lines = self._user.cart_lines.all()
        return {
            each.game_id: (each.months, each.copies, each.shown_monthly_price) for each in lines
        }

    def _store(self, game_id: int, choice: tuple[int, int, int]) -> None:
        if self._user:
            facts = dict(zip(["months", "copies", "shown_monthly_price"], choice, strict=True))
            CartLine.objects.update_or_create(facts, user=self._user, game_id=game_id)
        else:
            self._keep_in_session(self._in_session() | {game_id: choice})

    def _keep_in_session(self, choices: Choices) -> None:
        self._session[IN_SESSION] = [[game_id, *choice] for game_id, choice in choices.items()]

    def put(self, game: Game, months: int, copies: int, shown_monthly_price: int | None) -> None:
        """A game is in the cart once, so putting it again changes its term and copies."""
        quote, choices = quote_for(game, months, copies), self._choices()
        check_can_be_leased(game)
        if game.pk not in choices and len(choices) >= MOST_GAMES:
            raise WrongState(f"A cart holds {MOST_GAMES} games. Pay for these first.")
        self._store(game.pk, (months, copies, shown_monthly_price or quote.monthly_price))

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
        prices = current_monthly_prices(games.values())
        return Contents(
            [
                _entry(Item(games[pk], Quote(prices[pk], months, copies)), shown)
                for pk, (months, copies, shown) in choices.items()
                if pk in games
            ]
        )


def _entry(item: Item, shown: int) -> CartItem:
    try:
        check_can_be_leased(item.game)
    except WrongState as refusal:
        return CartItem(item, shown, refusal.message)
    return CartItem(item, shown, "")


def size_in_session(request: HttpRequest) -> int:
    return len(request.session.get(IN_SESSION, []))


def size_for(request: HttpRequest) -> int:
    """The number on the cart's button."""
    if not (user := member_or_none(request)):
        return size_in_session(request)
    if size_in_session(request):
        Cart(request).take_over_visitors_cart()
    return len(CartLine.objects.filter(user_id=user.pk).values_list("pk").order_by())
