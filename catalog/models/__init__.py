from catalog.models.games import Badge, Game, GameGenre, Precision, Screenshot, Status, Wish
from catalog.models.imports import ImportJob, Stage
from catalog.models.labels import Developer, Genre, GenreAlias, Label, Platform, Tag
from catalog.models.records import (
    CatalogState,
    FormerGame,
    ImportedRow,
    PossibleDuplicate,
    SearchWord,
)

__all__ = [
    "Badge",
    "CatalogState",
    "Developer",
    "FormerGame",
    "Game",
    "GameGenre",
    "Genre",
    "GenreAlias",
    "ImportJob",
    "ImportedRow",
    "Label",
    "Platform",
    "PossibleDuplicate",
    "Precision",
    "Screenshot",
    "SearchWord",
    "Stage",
    "Status",
    "Tag",
    "Wish",
]
