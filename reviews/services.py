from django.db import transaction
from django.db.models import Count, Sum

from catalog import services as catalog
from reviews.models import Review


@transaction.atomic
def recount_reviews(game_id: int) -> None:
    """Push a game's review figures down to the catalog, after any change to its reviews."""
    game = catalog.lock_game(game_id)
    reviews = Review.objects.filter(game=game).shown()
    figures = reviews.aggregate(review_count=Count("id"), review_sum=Sum("rating", default=0))
    catalog.set_figures(game, **figures)
