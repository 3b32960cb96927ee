from catalog.browse.listing import BEST_RATED
from catalog.models import Game


def similar_games(game: Game, count: int = 4) -> list[Game]:
    """The best rated that share a genre, or the best rated of all if none does."""
    others = Game.objects.listed().exclude(pk=game.pk).order_by(*BEST_RATED)
    return list(others.in_any_genre(game.genre_ids)[:count]) or list(others[:count])
