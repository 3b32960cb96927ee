"""The genres and the counts that every page shows, cached until the catalog changes."""

import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from django.core.cache import caches
from django.db.models import Count, Max, Min
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import cached_property

from catalog.browse import periods
from catalog.labels import Named
from catalog.models import CatalogState, Game, Genre, Label, Platform, Tag
from catalog.models.games import parse_keys
from catalog.models.labels import EMPTY_TAGS
from catalog.text import slug_of
from crosshoc_site.foundation.database import facts

TOP_SIZE = 250
LARGE_CATALOG = 20_000
# A review can lift a game into the top without changing the catalog's version.
CACHE_SECONDS = 300

T = TypeVar("T")
L = TypeVar("L", bound=Label)
_counting = threading.Lock()


@dataclass(frozen=True)
class Overview:
    version: str
    today: date
    genres: dict[int, Genre]
    genre_counts: dict[int, int]
    total: int
    new_count: int
    top_count: int
    has_samples: bool
    years: range

    @property
    def is_large(self) -> bool:
        return self.total >= LARGE_CATALOG

    @cached_property
    def counted_genres(self) -> list[tuple[Genre, int]]:
        """Largest first."""
        pairs = [(genre, self.genre_counts[genre.pk]) for genre in self.genres.values()]
        return sorted(pairs, key=lambda pair: -pair[1])

    def genres_of(self, game: Game) -> list[Genre]:
        return [self.genres[genre_id] for genre_id in game.genre_ids if genre_id in self.genres]

    @cached_property
    def platforms(self) -> dict[int, Platform]:
        return Platform.objects.in_bulk()

    @cached_property
    def tags(self) -> dict[int, Tag]:
        """Those that say something."""
        return Tag.objects.exclude(slug__in=EMPTY_TAGS).in_bulk()

    def platforms_of(self, game: Game) -> list[Platform]:
        return _picked(self.platforms, game.platform_keys)

    def tags_of(self, game: Game) -> list[Tag]:
        return _picked(self.tags, game.tag_keys)

    def genre_ids(self, names: Iterable[str]) -> set[int]:
        return {genre.pk for genre in map(self.genre_named, names) if genre}

    def genre_named(self, name: str) -> Genre | None:
        return self._genres_by_slug.get(slug_of(name))

    @cached_property
    def _genres_by_slug(self) -> dict[str, Genre]:
        return {s: g for g in reversed(self.genres.values()) for s in (slug_of(g.name), g.slug)}

    def labels_named(self, model: type[Label], names: Iterable[str]) -> dict[str, Named]:
        """By slug. One that was merged away has its own name, and the id of the one in use."""
        slugs = sorted({slug_of(name) for name in names})

        def find() -> dict[str, Named]:
            labels = model._default_manager.filter(slug__in=slugs)
            rows = labels.values_list("slug", Coalesce("merged_into", "pk"), "name")
            return {slug: Named(pk, name) for slug, pk, name in rows}

        return self.remembered((model.__name__, slugs), find)

    def remembered(self, key: object, work_out: Callable[[], T], seconds: int = CACHE_SECONDS) -> T:
        """Until the catalog changes or the day ends, or for so many seconds."""
        full_key = f"{self.version}:{self.today}:{key}"
        found: T | None = caches["local"].get(full_key)
        if found is None:
            caches["local"].set(full_key, found := work_out(), seconds)
        return found


def _picked(labels: dict[int, L], keys: str) -> list[L]:
    return sorted((labels[pk] for pk in parse_keys(keys) if pk in labels), key=lambda x: x.slug)


def current_overview() -> Overview:
    return _overview_at(facts.ask()["catalog version"])


def overview_for(request: HttpRequest) -> Overview:
    if "catalog.overview" not in request.META:
        request.META["catalog.overview"] = _overview_at(facts.facts_for(request)["catalog version"])
    overview: Overview = request.META["catalog.overview"]
    return overview


def _overview_at(stored_version: object) -> Overview:
    if stored_version is None:
        CatalogState.current()
        return current_overview()
    version, today = str(stored_version), timezone.localdate()
    key = f"overview:{version}:{today}"
    # One thread counts, and the others wait for it.
    with nullcontext() if caches["local"].has_key(key) else _counting:
        overview: Overview | None = caches["local"].get(key)
        if overview is None:
            overview = _count(version, today)
            # A large catalog takes seconds to count, and its top is full whatever is reviewed.
            is_settled = overview.is_large and overview.top_count == TOP_SIZE
            caches["local"].set(key, overview, None if is_settled else CACHE_SECONDS)
    return overview


def _count(version: str, today: date) -> Overview:
    games, genres = Game.objects.listed(), Genre.objects.in_bulk()
    genre_counts, total = dict.fromkeys(genres, 0), 0
    for keys, count in games.values_list("genre_keys").annotate(Count("id")):
        total += count
        for genre_id in genres.keys() & parse_keys(keys):
            genre_counts[genre_id] += count
    dated = games.filter(release_key__gt=date.min)
    span = dated.aggregate(first=Min("release_key"), last=Max("release_key"))
    return Overview(
        version=version,
        today=today,
        years=range((span["first"] or today).year, (span["last"] or today).year + 1),
        genres=genres,
        genre_counts=genre_counts,
        total=total,
        new_count=games.filter(periods.new_releases(today)).count(),
        top_count=games.fit_for_top()[:TOP_SIZE].count(),
        has_samples=Game.objects.filter(is_sample=True).exists(),
    )
