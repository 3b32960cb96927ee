"""A game's reviews as they are read: summed up, sorted and narrowed."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from django.db.models import Count

from catalog.models import Game
from crosshoc_site.foundation.accounts.models import User
from reviews.models import Review, ReviewQuerySet

Sort = Literal["helpful", "newest", "highest", "lowest"]
SORTS: dict[Sort, str] = {
    "helpful": "Most helpful",
    "newest": "Newest",
    "highest": "Highest",
    "lowest": "Lowest",
}
_FIRST_BY = {"helpful": ["-helpful_count"], "highest": ["-rating"], "lowest": ["rating"]}
STARS = range(5, 0, -1)


@dataclass(frozen=True)
class Bar:
    """One for each star, which is two points."""

    stars: int
    count: int
    percent: int

    @property
    def label(self) -> str:
        return f"{2 * self.stars - 1}–{2 * self.stars}"


def reviews_of(
    game: Game, reader: User | None, sort: Sort, stars: int | None = None
) -> ReviewQuerySet:
    reviews = Review.objects.filter(game=game).shown().as_seen_by(reader)
    if stars:
        reviews = reviews.filter(rating__in=[2 * stars - 1, 2 * stars])
    return reviews.order_by(*_FIRST_BY.get(sort, []), "-created_at", "-id")


def own_review(game: Game, reader: User | None) -> Review | None:
    """Hidden or not: its author always sees it."""
    own = Review.objects.filter(game=game, user=reader)
    # Most readers have none, and the full query is slow to build.
    return own.as_seen_by(reader).first() if reader and own.exists() else None


def histogram(game: Game) -> list[Bar]:
    if not game.review_count:
        return []
    counts: Counter[int] = Counter()
    for rating, count in game.reviews.shown().values_list("rating").annotate(Count("id")):
        counts[(rating + 1) // 2] += count
    total = counts.total() or 1
    return [Bar(stars, counts[stars], round(100 * counts[stars] / total)) for stars in STARS]
