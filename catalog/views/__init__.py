from catalog.views.games import open_game

__all__ = ["open_game"]
