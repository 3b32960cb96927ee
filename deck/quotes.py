"""What a lease costs. Amounts are whole dollars until an order stores them as cents."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from catalog.models import Game, Status
from catalog.pricing import MIN_PRICE
from catalog.services import current_monthly_price
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from deck.access import default_directions
from deck.models.orders import MOST_COPIES

DISCOUNT_PERCENT = {1: 0, 3: 5, 6: 10, 12: 15}
COPIES = range(1, MOST_COPIES + 1)
DEFAULT_MONTHS, DEFAULT_COPIES = 3, 1


@dataclass(frozen=True)
class Quote:
    monthly_price: int
    months: int
    copies: int

    @property
    def discount_percent(self) -> int:
        return DISCOUNT_PERCENT[self.months]

    @property
    def before_discount(self) -> int:
        return self.monthly_price * self.months

    @property
    def per_copy(self) -> int:
        hundredths = self.before_discount * (100 - self.discount_percent)
        return max(MIN_PRICE, (hundredths + 50) // 100)

    @property
    def discount(self) -> int:
        return self.before_discount - self.per_copy

    @property
    def total(self) -> int:
        return self.per_copy * self.copies

    @property
    def saving(self) -> int:
        return self.discount * self.copies


def quote_for(game: Game, months: int, copies: int) -> Quote:
    if months not in DISCOUNT_PERCENT:
        raise BadInput.in_field("leasePeriod", "A lease runs for 1, 3, 6 or 12 months.")
    if copies not in COPIES:
        raise BadInput.in_field("copies", "A lease is for 1 to 9 copies.")
    return Quote(current_monthly_price(game), months, copies)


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

    def games(**lookups: object) -> Q:
        return Q(**{way + name: value for name, value in lookups.items()})

    off = games(status__in=[status for status in Status if status != Status.PUBLISHED])
    off |= games(is_unreleased=True) | games(released_on__gt=timezone.localdate())
    if settings.STRIPE_IS_LIVE and not default_directions():
        off |= games(access_url="", access_instructions="", free_units=None)
    return off
