"""What a lease costs before any code or credit, and whether it can be had at all."""

from dataclasses import dataclass, replace
from typing import Self

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from catalog.models import Game, Status
from catalog.price_list import Price, PriceList
from catalog.pricing import less_percent
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from deck.access import default_directions
from deck.models.orders import MOST_COPIES

DISCOUNT_PERCENT = {1: 0, 3: 5, 6: 10, 12: 15}
COPIES = range(1, MOST_COPIES + 1)
DEFAULT_MONTHS, DEFAULT_COPIES = 3, 1


@dataclass(frozen=True)
class Quote:
    price: Price
    months: int
    copies: int

    @property
    def discount_percent(self) -> int:
        return DISCOUNT_PERCENT[self.months]

    @property
    def before_discount_cents(self) -> int:
        return self.price.cents * self.months

    @property
    def per_copy_cents(self) -> int:
        step = 100 if self.price.is_by_formula and not self.price.was_cents else 1
        return less_percent(self.before_discount_cents, self.discount_percent, step)

    @property
    def discount_cents(self) -> int:
        return self.before_discount_cents - self.per_copy_cents

    @property
    def total_cents(self) -> int:
        return self.per_copy_cents * self.copies

    @property
    def saving_cents(self) -> int:
        return self.price.usual_cents * self.months * self.copies - self.total_cents

    def renewing(self) -> Self:
        """A lease renews at its first price, and a sale is not to last for ever."""
        return replace(self, price=replace(self.price, sale_percent=0))


def quote_for(game: Game, months: int, copies: int) -> Quote:
    """Worked out afresh, and never from the price that is stored for lists."""
    if months not in DISCOUNT_PERCENT:
        raise BadInput.in_field("leasePeriod", "A lease runs for 1, 3, 6 or 12 months.")
    if copies not in COPIES:
        raise BadInput.in_field("copies", "A lease is for 1 to 9 copies.")
    return Quote(PriceList().of(game), months, copies)


def check_can_be_leased(game: Game) -> None:
    if game.status != Status.PUBLISHED:
        raise WrongState(f"{game.title} is not on offer.", code="not_on_offer")
    if game.is_upcoming:
        raise WrongState(f"{game.title} is not out yet.", code="not_released")
    if settings.STRIPE_IS_LIVE and not (game.has_own_access or default_directions()):
        # Nobody pays for nothing.
        raise WrongState(f"{game.title} cannot be leased yet.", code="no_access_instructions")


def off_offer(way: str) -> Q:
    """The games that `check_can_be_leased` refuses. `way` leads to the game, as "game__" does."""
    if settings.STRIPE_IS_LIVE and not default_directions():
        return not_out(way) | without_own_access(way)
    return not_out(way)


def not_out(way: str = "") -> Q:
    unlisted = _games(way, status__in=[status for status in Status if status != Status.PUBLISHED])
    ahead = _games(way, is_unreleased=True) | _games(way, released_on__gt=timezone.localdate())
    return unlisted | ahead


def without_own_access(way: str = "") -> Q:
    return _games(way, access_url="", access_instructions="", free_units=None)


def _games(way: str, **lookups: object) -> Q:
    return Q(**{way + name: value for name, value in lookups.items()})
