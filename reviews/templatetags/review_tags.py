from typing import Any

from django import template

from catalog.models import Game
from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.accounts.models import User
from reviews import reading
from reviews.forms import ReviewForm
from reviews.models import Review
from reviews.views import reviews_url

register = template.Library()

IN_VIEW = 2


@register.inclusion_tag("reviews/game_reviews.html", takes_context=True)
def game_reviews(context: template.RequestContext, game: Game) -> dict[str, Any]:
    reader = member_or_none(context.request)
    own = reading.own_review(game, reader)
    return {
        "user": context.request.user,
        "here": f"{game.get_absolute_url()}#reviews",
        "game": game,
        "reviews_url": reviews_url(game),
        "histogram": reading.histogram(game),
        "reviews": _most_helpful(game, reader) if game.review_count else [],
        "own": own,
        "form": ReviewForm.of(own),
    }


def _most_helpful(game: Game, reader: User | None) -> list[Review]:
    others = reading.reviews_of(game, reader, "helpful").exclude(comment="").exclude(user=reader)
    return list(others[:IN_VIEW])
