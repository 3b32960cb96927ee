"""A game's monthly price, in whole dollars."""

from datetime import date

MIN_PRICE = 12
DEFAULT_GENRE_PRICE = 39
OLDER_GAME_REDUCTION = 8
EVEN_ID_SUPPLEMENT = 2
MONTHLY_PERCENT = 35


def recent_since(today: date) -> date:
    return date(today.year - 1, 1, 1)


def genre_price(prices: list[int | None]) -> int:
    """Pick from the prices of a game's genres, in the game's order."""
    return next((price for price in prices if price is not None), DEFAULT_GENRE_PRICE)


def monthly_price(base: int, *, is_recent: bool, has_even_id: bool) -> int:
    recency = 0 if is_recent else -OLDER_GAME_REDUCTION
    parity = EVEN_ID_SUPPLEMENT if has_even_id else 0
    return max(MIN_PRICE, (base + recency + parity) * MONTHLY_PERCENT // 100)
