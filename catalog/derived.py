"""The columns that are stored for sorting and filtering, worked out from a game's own facts."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from catalog import text
from catalog.models import Badge, Game
from catalog.models.games import rounded_tenths

IMPORTED_SCORE_WEIGHT = 5
LEASE_WEIGHT, REVIEW_WEIGHT, WISH_WEIGHT = 5, 3, 2
BADGE_POPULARITY: dict[str, int] = {
    Badge.TRENDING: 40,
    Badge.TOP_RATED: 30,
    Badge.EDITORS_PICK: 20,
    Badge.NEW: 10,
}

FIELDS = [
    "slug",
    "title_key",
    "search_key",
    "sort_key",
    "release_key",
    "genre_keys",
    "rating_tenths",
    "popularity",
]


def derive(game: Game, genre_ids: Iterable[int]) -> None:
    """Set every one of `FIELDS`. The price needs the id as well, and is left to `reprice`."""
    game.slug = text.slug_of(game.title) or "game"
    game.title_key = text.title_key(game.title)
    game.search_key = text.search_key(game.title)
    game.sort_key = text.sort_key(game.title)
    game.release_key = game.released_on or date.min
    game.genre_keys = "," + "".join(f"{genre_id}," for genre_id in genre_ids)
    game.rating_tenths = _rating_tenths(game)
    game.popularity = _popularity(game)


def _rating_tenths(game: Game) -> int:
    total, count = Decimal(game.review_sum), game.review_count
    if game.imported_score is not None:
        total += IMPORTED_SCORE_WEIGHT * Decimal(game.imported_score)
        count += IMPORTED_SCORE_WEIGHT
    return rounded_tenths(total, count) if count else 0


def _popularity(game: Game) -> int:
    return (
        game.imported_popularity
        + BADGE_POPULARITY.get(game.badge, 0)
        + LEASE_WEIGHT * game.lease_count
        + REVIEW_WEIGHT * game.review_count
        + WISH_WEIGHT * game.wish_count
    )
