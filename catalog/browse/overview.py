"""The genres and the counts that every page shows, cached until the catalog changes."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from uuid import UUID

from django.core.cache import caches
from django.db.models import Count
from django.http import HttpRequest
from django.utils import timezone

from catalog.browse import periods
from catalog.models import CatalogState, Game, Genre
from catalog.models.games import parse_keys
from catalog.text import slug_of

TOP_SIZE = 250
# A review can lift a game into the top without changing the catalog's version.
CACHE_SECONDS = 300


@dataclass(frozen=True)
class Overview:
    version: UUID
    genres: dict[int, Genre]
    genre_counts: dict[int, int]
    total: int
    new_count: int
    top_count: int
    has_samples: bool

    @cached_property
    def counted_genres(self) -> list[tuple[Genre, int]]:
        """Largest first."""
        pairs = [(genre, self.genre_counts[genre.pk]) for genre in self.genres.values()]
        return sorted(pairs, key=lambda pair: -pair[1])

    def genres_of(self, game: Game) -> list[Genre]:
        return [self.genres[genre_id] for genre_id in game.genre_ids if genre_id in self.genres]

    def genre_ids(self, names: Iterable[str]) -> set[int]:
        return {genre.pk for genre in map(self.genre_named, names) if genre}

    def genre_named(self, name: str) -> Genre | None:
        slug = slug_of(name)
        return next((g for g in self.genres.values() if slug in (g.slug, slug_of(g.name))), None)


def current_overview() -> Overview:
    version, today = CatalogState.current().version, timezone.localdate()
    key = f"overview:{version}:{today}"
    overview: Overview | None = caches["local"].get(key)
    if overview is None:
        overview = _count(version, today)
        caches["local"].set(key, overview, CACHE_SECONDS)
    return overview


def overview_for(request: HttpRequest) -> Overview:
    """Ask for the version once a request."""
    if "catalog.overview" not in request.META:
        request.META["catalog.overview"] = current_overview()
    overview: Overview = request.META["catalog.overview"]
    return overview


def _count(version: UUID, today: date) -> Overview:
    games, genres = Game.objects.listed(), Genre.objects.in_bulk()
    genre_counts, total = dict.fromkeys(genres, 0), 0
    for keys, count in games.values_list("genre_keys").annotate(Count("id")):
        total += count
        for genre_id in genres.keys() & parse_keys(keys):
            genre_counts[genre_id] += count
    return Overview(
        version=version,
        genres=genres,
        genre_counts=genre_counts,
        total=total,
        new_count=games.filter(periods.new_releases(today)).count(),
        top_count=games.fit_for_top()[:TOP_SIZE].count(),
        has_samples=Game.objects.filter(is_sample=True).exists(),
    )
