"""What each game costs a month now: its own price or the formula's, less any sale."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from django.utils import timezone

from catalog import pricing
from catalog.models import Game, Genre, Sale
from catalog.models.fields import parse_keys
from crosshoc_site.foundation.web.money import currency, in_cents, in_units

# What `PriceList.price` takes, in its order.
COLUMNS = ["id", "genre_keys", "release_key", "own_price"]


class _Reduction(NamedTuple):
    percent: int
    is_for_all: bool
    game_ids: set[int]
    genre_ids: set[int]


@dataclass(frozen=True)
class Price:
    usual_cents: int
    # Totals from the formula's price are rounded to the dollar, and any others to the cent.
    is_by_formula: bool
    sale_percent: int = 0

    @property
    def cents(self) -> int:
        reduced = pricing.less_percent(self.usual_cents, self.sale_percent)
        return max(reduced, currency().smallest_charge)

    @property
    def units(self) -> Decimal:
        return in_units(self.cents)

    @property
    def was_cents(self) -> int | None:
        """The price to strike through, during a sale."""
        return self.usual_cents if self.cents < self.usual_cents else None


class PriceList:
    """Reads the genres and the running sales once, and then prices any number of games."""

    def __init__(self) -> None:
        self._today = timezone.localdate()
        self._genre_prices = dict(Genre.objects.values_list("id", "price"))
        self._sales = [
            _Reduction(
                sale.percent,
                sale.is_for_all,
                set(sale.games.values_list("pk", flat=True)),
                set(sale.genres.values_list("pk", flat=True)),
            )
            for sale in Sale.objects.running().order_by("-percent")
        ]

    def of(self, game: Game) -> Price:
        return self.price(*(getattr(game, name) for name in COLUMNS))

    def price(self, game_id: int, genre_keys: str, released: date, own: Decimal | None) -> Price:
        genre_ids = parse_keys(genre_keys)
        prices = map(self._genre_prices.get, genre_ids)
        usual = in_cents(own) or 100 * pricing.monthly_price(prices, released, game_id, self._today)
        return Price(
            max(usual, currency().smallest_charge), not own, self._sale_percent(game_id, genre_ids)
        )

    def _sale_percent(self, game_id: int, genre_ids: list[int]) -> int:
        for sale in self._sales:
            if (
                sale.is_for_all
                or game_id in sale.game_ids
                or sale.genre_ids.intersection(genre_ids)
            ):
                return sale.percent
        return 0
