"""The filter panel: each choice, with the number of games that it would leave."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.db.models import Count, Q
from django.utils.functional import cached_property

from catalog.browse.controls import MINE, RANGES
from catalog.browse.listing import Listing
from catalog.browse.overview import TOP_SIZE
from catalog.browse.query import LABELS, written
from catalog.labels import ids_named
from catalog.models import Label
from catalog.models.games import GameQuerySet, parse_keys
from catalog.models.labels import EMPTY_TAGS
from catalog.text import slug_of

LABELS_OFFERED = 10
RATINGS = [Decimal(n) for n in (9, 8, 7, 6, 5)]
PRICES = [Decimal(n) for n in (12, 15, 18, 21, 24)]
BOUNDED: dict[str, tuple[str, Callable[[int, Decimal], bool]]] = {
    "rating_min": ("rating_tenths", lambda tenths, bound: tenths > 0 and tenths >= bound * 10),
    "price_max": ("monthly_price", lambda price, bound: price <= bound),
}
# The panel sets these. It carries any others along unseen.
IN_PANEL = ["genre", "match", "exclude", *LABELS, "year_min", "year_max", "rating_min", "price_max"]
IN_PANEL += ["range", "mine"]


@dataclass(frozen=True)
class Option:
    label: str
    value: str
    count: int
    is_chosen: bool
    is_excluded: bool = False


@dataclass
class Facets:
    listing: Listing
    # What has been typed to find a studio or a tag that is not among the commonest.
    sought: dict[str, str] = field(default_factory=dict)

    @property
    def carried(self) -> list[tuple[str, str]]:
        return self.listing.query.without(*IN_PANEL).parameters

    @property
    def cleared_url(self) -> str:
        return self.listing.query.without(*IN_PANEL).url_with_panel

    @property
    def genres(self) -> list[Option]:
        query, overview = self.listing.query, self.listing.overview
        wanted, excluded = overview.genre_ids(query.genre), overview.genre_ids(query.exclude)
        counts = self._genre_counts(wanted if query.match == "all" else set(), excluded)
        return [
            Option(g.name, g.slug, self._capped(counts[pk]), pk in wanted, pk in excluded)
            for pk, g in overview.genres.items()
        ]

    def _genre_counts(self, required: set[int], excluded: set[int]) -> Counter[int]:
        counts: Counter[int] = Counter()
        for keys, count in self._grouped("genre_keys", besides=("genre", "exclude")):
            ids = set(parse_keys(keys))
            counts.update(
                {pk: count for pk in ids if required <= ids and not ids & excluded - {pk}}
            )
        return counts

    def _platform_counts(self) -> Counter[int]:
        counts: Counter[int] = Counter()
        for keys, count in self._grouped("platform_keys", besides=("platform",)):
            counts.update(dict.fromkeys(parse_keys(keys), count))
        return counts

    @cached_property
    def platforms(self) -> list[Option]:
        counts, chosen = self._platform_counts(), self._chosen("platform")
        known = self.listing.overview.platforms.values()
        platforms = [each for each in known if each.pk in counts or each.slug in chosen]
        return self._options("platform", [(p.name, p.slug, counts[p.pk]) for p in platforms])

    @property
    def developers(self) -> list[Option]:
        return self._commonest("developer")

    @property
    def tags(self) -> list[Option]:
        return self._commonest("tag")

    @property
    def ratings(self) -> list[Option]:
        return self._bounds("rating_min", RATINGS, "{} and up")

    @property
    def prices(self) -> list[Option]:
        return self._bounds("price_max", PRICES, "Up to ${}")

    @cached_property
    def years(self) -> list[int]:
        query = self.listing.query
        chosen = filter(None, [query.year_min, query.year_max])
        return sorted({*self.listing.overview.years, *chosen}, reverse=True)

    @property
    def ranges(self) -> list[Option]:
        return self._words("range", RANGES)

    @property
    def personal(self) -> list[Option]:
        return self._words("mine", MINE)

    def _others(self, *names: str) -> GameQuerySet:
        return self.listing.eligible(self.listing.query.without(*names))

    def _grouped(self, column: str, besides: tuple[str, ...]) -> list[tuple[Any, int]]:
        return list(self._others(*besides).values_list(column).annotate(Count("id")))

    def _capped(self, count: int) -> int:
        return min(count, TOP_SIZE) if self.listing.query.is_top else count

    def _chosen(self, name: str) -> list[str]:
        if not (names := getattr(self.listing.query, name)):
            return []
        chosen = LABELS[name]._default_manager.filter(pk__in=ids_named(LABELS[name], names))
        return list(chosen.values_list("slug", flat=True))

    def _options(self, name: str, counted: list[tuple[str, str, int]]) -> list[Option]:
        chosen = self._chosen(name)
        counted = sorted(counted, key=lambda each: (-each[2], each[1]))
        return [Option(label, slug, self._capped(n), slug in chosen) for label, slug, n in counted]

    def _commonest(self, name: str) -> list[Option]:
        """The chosen ones, and the commonest of the rest."""
        model: type[Label] = LABELS[name]
        is_listed = Q(games__in=self._others(name).values("pk"))
        labels = model._default_manager.values_list("name", "slug")
        offered = labels.exclude(slug__in=EMPTY_TAGS).filter(
            is_listed, slug__contains=slug_of(self.sought.get(name, ""))
        )
        counted = [*offered.annotate(n=Count("games")).order_by("-n", "slug")[:LABELS_OFFERED]]
        if left_out := set(self._chosen(name)) - {slug for _, slug, _ in counted}:
            counted += labels.filter(slug__in=left_out).annotate(n=Count("games", filter=is_listed))
        return self._options(name, counted)

    def _bounds(self, name: str, usual: list[Decimal], label: str) -> list[Option]:
        chosen = getattr(self.listing.query, name)
        bounds = usual if chosen is None or chosen in usual else [chosen, *usual]
        return [
            Option(label.format(written(bound)), written(bound), self._capped(n), bound == chosen)
            for bound, n in zip(bounds, self._bound_counts(name, bounds), strict=True)
        ]

    def _bound_counts(self, name: str, bounds: list[Decimal]) -> list[int]:
        column, meets = BOUNDED[name]
        counts = self._grouped(column, besides=(name,))
        return [sum(n for value, n in counts if meets(value, bound)) for bound in bounds]

    def _words(self, name: str, labels: dict[str, str]) -> list[Option]:
        query = self.listing.query
        return [
            Option(
                label,
                word,
                self.listing.count(query.but(**{name: word})),
                word == getattr(query, name),
            )
            for word, label in labels.items()
        ]
