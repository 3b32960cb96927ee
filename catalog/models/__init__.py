from catalog.models.attachments import GameGenre, Screenshot, Wish
from catalog.models.choices import Badge, Kind, Status
from catalog.models.counts import CountedGame
from catalog.models.games import Game
from catalog.models.imports import ImportedChange, ImportJob, Stage
from catalog.models.labels import Developer, Genre, GenreAlias, Label, Platform, Tag
from catalog.models.meanings import Meaning, MeaningToCheck
from catalog.models.providers import Lookup, Provider
from catalog.models.records import (
    CatalogState,
    DeletedGame,
    FormerGame,
    ImportedRow,
    PossibleDuplicate,
    SearchWord,
)
from catalog.models.releases import Precision
from catalog.models.sales import Sale
from catalog.models.tastes import Dismissal, Neighbours, PastLibrary

__all__ = [
    "Badge",
    "CatalogState",
    "CountedGame",
    "DeletedGame",
    "Developer",
    "Dismissal",
    "FormerGame",
    "Game",
    "GameGenre",
    "Genre",
    "GenreAlias",
    "ImportJob",
    "ImportedChange",
    "ImportedRow",
    "Kind",
    "Label",
    "Lookup",
    "Meaning",
    "MeaningToCheck",
    "Neighbours",
    "PastLibrary",
    "Platform",
    "PossibleDuplicate",
    "Precision",
    "Provider",
    "Sale",
    "Screenshot",
    "SearchWord",
    "Stage",
    "Status",
    "Tag",
    "Wish",
]
