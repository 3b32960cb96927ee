from collections import Counter
from typing import Any

from django import template
from django.db.models import Count

from catalog.models import Game
from reviews.models import Review

register = template.Library()

IN_VIEW, BEHIND_MORE = 2, 28


@register.inclusion_tag("reviews/game_reviews.html")
def game_reviews(game: Game) -> dict[str, Any]:
    if not game.review_count:
        return {"game": game}
    reviews = Review.objects.filter(game=game).shown()
    latest = reviews.select_related("user").order_by("-created_at", "-id")
    shown = list(latest[: IN_VIEW + BEHIND_MORE])
    counts = Counter(dict(reviews.values_list("rating").annotate(Count("id"))))
    return {
        "game": game,
        "histogram": _histogram(counts),
        "first": shown[:IN_VIEW],
        "more": shown[IN_VIEW:],
    }


def _histogram(counts: Counter[int]) -> list[tuple[str, int]]:
    """One bar for each star, which is two points."""
    total = counts.total() or 1
    return [
        (f"{top - 1}–{top}", round(100 * (counts[top] + counts[top - 1]) / total))
        for top in range(10, 0, -2)
    ]
