"""What every page needs of the catalog: its genres, the sidebar's counts, and a cache."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.core.cache import BaseCache, caches
from django.db.models import Exists, Max, Min, OuterRef, Q
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import cached_property

from catalog.browse import periods
from catalog.counting import Counted
from catalog.models import Badge, CatalogState, Game, Genre, Label, Lookup, Platform, Provider
from catalog.models.fields import parse_keys
from catalog.models.querying import ON_SALE
from catalog.text import slug_of

TOP_SIZE = 250
CACHE_SECONDS = 3600
NOT_ADULT = Q(is_adult=False)

T = TypeVar("T")


class Meant(NamedTuple):
    """An alias, or a label that was merged away, has its successor's id and slug."""

    name: str
    id: int
    slug: str


@dataclass(frozen=True)
class Overview:
    """The catalog as one request sees it. `CatalogState` explains the version and the revision."""

    version: UUID
    revision: int
    today: date
    sentence_model: str

    def cached(self, key: object, work_out: Callable[[], T], seconds: int = CACHE_SECONDS) -> T:
        """Keep a value until staff change the catalog or the day ends, or for so many seconds."""
        found: tuple[UUID, date, T] | None = self._cache.get(name := f"catalog:{key}")
        if found is None or found[:2] != (self.version, self.today):
            self._cache.set(name, found := (self.version, self.today, work_out()), seconds)
        return found[2]

    @cached_property
    def _cache(self) -> BaseCache:
        return caches["local"]

    @cached_property
    def total(self) -> int:
        return self.cached("total", Counted(self.revision, NOT_ADULT).total)

    @property
    def new_count(self) -> int:
        return Counted(self.revision, NOT_ADULT & periods.new_releases(self.today)).total()

    @cached_property
    def sale_count(self) -> int:
        return self.cached("on sale", Counted(self.revision, NOT_ADULT & ON_SALE).total)

    @cached_property
    def top_count(self) -> int:
        return min(Counted(self.revision, NOT_ADULT & Q(is_fit_for_top=True)).total(), TOP_SIZE)

    @property
    def _genre_combinations(self) -> Counter[tuple[str, ...]]:
        """The number of games with exactly these genres, such as `{(",3,7,",): 120}`."""
        return Counted(self.revision, NOT_ADULT).by_values("genre_keys")

    @property
    def counted_genres(self) -> list[tuple[Genre, int]]:
        """Largest first."""
        counts: Counter[int] = Counter()
        for group, count in self._genre_combinations.items():
            for pk in ids_in("".join(group)):
                counts[pk] += count
        pairs = [(genre, counts[pk]) for pk, genre in self.genres.items()]
        return sorted(pairs, key=lambda pair: -pair[1])

    def count_in_genres(self, names: Iterable[str], match: str, excluded: Iterable[str]) -> int:
        """Genres are the broadest filter, so their totals all come from one cached count."""
        if not all(map(self.genre_named, names)):
            return 0
        wanted, unwanted = self.genre_ids(names), self.genre_ids(excluded)
        needed = len(wanted) if match == "all" else 1
        total = 0
        for group, count in self._genre_combinations.items():
            for ids in map(ids_in, group):
                if len(wanted & ids) >= needed and not unwanted & ids:
                    total += count
                    break
        return total

    @cached_property
    def has_samples(self) -> bool:
        return self.cached("has samples", Game.objects.filter(is_sample=True).exists)

    @cached_property
    def credited_providers(self) -> list[Provider]:
        """Any page may show a card with their data, so the footer of every page names them."""
        used = Exists(Lookup.objects.filter(provider=OuterRef("pk"), is_credited=True))
        return self.cached("providers", lambda: list(Provider.objects.filter(used)))

    @property
    def years(self) -> range:
        def first_to_last() -> range:
            dated = Game.objects.listed().filter(release_key__gt=date.min)
            span = dated.aggregate(first=Min("release_key"), last=Max("release_key"))
            return range((span["first"] or self.today).year, (span["last"] or self.today).year + 1)

        return self.cached("years", first_to_last)

    @property
    def last_new_release(self) -> date:
        """Today, unless staff have badged a later game as New."""

        def find() -> date:
            badged = Game.objects.filter(badge=Badge.NEW).values_list("release_key", flat=True)
            return max([self.today, *badged])

        return self.cached("last new release", find)

    @cached_property
    def genres(self) -> dict[int, Genre]:
        return self.cached("genres", Genre.objects.in_bulk)

    @cached_property
    def platforms(self) -> dict[int, Platform]:
        return self.cached("platforms", Platform.objects.in_bulk)

    def genres_of(self, game: Game) -> list[Genre]:
        return [self.genres[genre_id] for genre_id in game.genre_ids if genre_id in self.genres]

    def platforms_of(self, game: Game) -> list[Platform]:
        ids = parse_keys(game.platform_keys)
        return [platform for pk, platform in self.platforms.items() if pk in ids]

    def genre_ids(self, names: Iterable[str]) -> set[int]:
        return {genre.pk for genre in map(self.genre_named, names) if genre}

    def genre_named(self, name: str) -> Genre | None:
        return self._genres_by_slug.get(slug_of(name))

    @cached_property
    def _genres_by_slug(self) -> dict[str, Genre]:
        return {s: g for g in reversed(self.genres.values()) for s in (slug_of(g.name), g.slug)}

    def labels_named(self, model: type[Label], names: Iterable[str]) -> dict[str, Meant]:
        """By the slug of the name that was asked for."""
        slugs = sorted({slug_of(name) for name in names})

        def find() -> dict[str, Meant]:
            labels = model._default_manager.filter(slug__in=slugs)
            successor = Coalesce("merged_into", "pk"), Coalesce("merged_into__slug", "slug")
            rows = labels.values_list("slug", "name", *successor)
            return {slug: Meant(*rest) for slug, *rest in rows}

        return self.cached((model.__name__, slugs), find)


@lru_cache(5000)
def ids_in(keys: str) -> frozenset[int]:
    return frozenset(parse_keys(keys))


def current_overview() -> Overview:
    state = CatalogState.objects.values_list("version", "revision", "sentence_model")
    [(version, revision, model)] = state
    return Overview(version, revision, timezone.localdate(), model)


def overview_for(request: HttpRequest) -> Overview:
    if "catalog.overview" not in request.META:
        request.META["catalog.overview"] = current_overview()
    overview: Overview = request.META["catalog.overview"]
    return overview
