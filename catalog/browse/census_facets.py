"""The filter panel's counts from the census. Grouping a large catalog would take seconds."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from catalog.browse.census import Census
from catalog.browse.facets import BOUNDED, LABELS_OFFERED, Facets, Option
from catalog.browse.listing import FEW_GAMES, Listing
from catalog.browse.query import LABELS
from catalog.models import Label
from catalog.models.labels import EMPTY_TAGS
from catalog.text import slug_of

TAGS_COMPARED = 30


def facets_for(listing: Listing, sought: dict[str, str]) -> Facets:
    if listing.census and listing.bits_of(listing.query) is not None:
        return CensusFacets(listing, sought, census=listing.census)
    return Facets(listing, sought)


@dataclass(kw_only=True)
class CensusFacets(Facets):
    census: Census

    def _count(self, *besides: str, **changes: Any) -> int:
        return self.listing.count(self.listing.query.without(*besides).but(**changes))

    def _split(self, column: str, besides: str, most: int | None = None) -> Counter[int]:
        others = self.listing.bits_of(self.listing.query.without(besides)) or 0
        sets = list(self.census.sets[column].items())[:most]
        return +Counter({value: (others & bits).bit_count() for value, bits in sets})

    def _genre_counts(self, required: set[int], excluded: set[int]) -> Counter[int]:
        genres = self.listing.overview.genres

        def slugs(ids: set[int]) -> tuple[str, ...]:
            return tuple(genres[pk].slug for pk in ids)

        return Counter(
            {
                pk: self._count(
                    genre=slugs(required | {pk}), match="all", exclude=slugs(excluded - {pk})
                )
                for pk in genres
            }
        )

    def _platform_counts(self) -> Counter[int]:
        return self._split("platform_keys", "platform")

    def _bound_counts(self, name: str, bounds: list[Decimal]) -> list[int]:
        if BOUNDED[name][0] not in self.census.sets:
            return super()._bound_counts(name, bounds)
        return [self._count(**{name: bound}) for bound in bounds]

    def _commonest(self, name: str) -> list[Option]:
        """Among many games, only the site's commonest tags are compared, and no studios."""
        others = self.listing.bits_of(self.listing.query.without(name)) or 0
        if not self.census.is_large or others.bit_count() <= FEW_GAMES:
            return super()._commonest(name)
        every: Any = LABELS[name]._default_manager
        labels = every.exclude(slug__in=EMPTY_TAGS).filter(merged_into=None)
        counts = self._split("tag_keys", name, TAGS_COMPARED) if name == "tag" else Counter()
        offered = labels.filter(pk__in=[pk for pk, _ in counts.most_common(LABELS_OFFERED)])
        if sought := slug_of(self.sought.get(name, "")):
            offered = labels.filter(slug__contains=sought)[:LABELS_OFFERED]
        shown: set[Label] = {*offered, *labels.filter(slug__in=self._chosen(name))}
        counted = [
            (each.name, each.slug, counts[each.pk] or self._count(**{name: (each.slug,)}))
            for each in shown
        ]
        return self._options(name, counted)
