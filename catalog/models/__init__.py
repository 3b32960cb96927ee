from catalog.models.games import Badge, Game, GameGenre, Precision, Screenshot, Status, Wish
from catalog.models.labels import Developer, Genre, GenreAlias, Label, Platform, Tag
from catalog.models.records import CatalogState, ImportedRow

__all__ = [
    "Badge",
    "CatalogState",
    "Developer",
    "Game",
    "GameGenre",
    "Genre",
    "GenreAlias",
    "ImportedRow",
    "Label",
    "Platform",
    "Precision",
    "Screenshot",
    "Status",
    "Tag",
    "Wish",
]
