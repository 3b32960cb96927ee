"""The formula for a game's monthly price. `price_list.py` adds own prices and sales.

It counts in hundreds of the currency's smallest unit: in dollars, or in hundreds of yen.
"""

from collections.abc import Iterable
from datetime import date

MIN_PRICE = 12
DEFAULT_GENRE_PRICE = 39
OLDER_GAME_REDUCTION = 8
EVEN_ID_SUPPLEMENT = 2
MONTHLY_PERCENT = 35


def less_percent(cents: int, percent: int, step: int = 1) -> int:
    """Rounded to the nearest `step` cents, with halves up."""
    return (cents * (100 - percent) + 50 * step) // (100 * step) * step


def is_recent(released_on: date, today: date) -> bool:
    return released_on.year >= today.year - 1


def monthly_price(
    genre_prices: Iterable[int | None], released_on: date, game_id: int, today: date
) -> int:
    """`genre_prices` are in the game's own order, and an unknown date is `date.min`."""
    base = next((price for price in genre_prices if price is not None), DEFAULT_GENRE_PRICE)
    recency = 0 if is_recent(released_on, today) else -OLDER_GAME_REDUCTION
    parity = 0 if game_id % 2 else EVEN_ID_SUPPLEMENT
    return max(MIN_PRICE, (base + recency + parity) * MONTHLY_PERCENT // 100)
