"""The filter panel's counts from the census. Grouping a large catalog would take seconds."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Q

from catalog.browse.facets import BOUNDED, LABELS_OFFERED, Facets, Option
from catalog.browse.listing import Listing
from catalog.browse.query import LABELS
from catalog.census import roll
from catalog.census.counting import Census
from catalog.census.roll import Bits
from catalog.models.games import in_genre
from catalog.models.labels import EMPTY_TAGS
from catalog.text import slug_of


def facets_for(listing: Listing, sought: dict[str, str]) -> Facets:
    if listing.census and listing.bits_of(listing.query) is not None:
        return CensusFacets(listing, sought, census=listing.census)
    return Facets(listing, sought)


@dataclass(kw_only=True)
class CensusFacets(Facets):
    census: Census

    def _besides(self, *names: str) -> Bits:
        bits = self.listing.bits_of(self.listing.query.without(*names))
        # `facets_for` has seen the census cover this list, so it covers a wider one.
        assert bits is not None
        return bits

    def _genre_counts(self, required: set[int], excluded: set[int]) -> Counter[int]:
        others = self._besides("genre", "exclude")

        def count(pk: int) -> int:
            unwanted = (~in_genre(each) for each in excluded - {pk})
            return roll.count(
                others & self.census.matching(Q(*map(in_genre, required | {pk}), *unwanted))
            )

        return Counter({pk: count(pk) for pk in self.listing.overview.genres})

    def _platform_counts(self) -> Counter[int]:
        return +Counter(self._counts("platform", self.census.columns["platform"].values))

    def _counts(self, name: str, ids: list[int]) -> dict[int, int]:
        others = self._besides(name)
        return {pk: roll.count(others & self.census.having(name, pk)) for pk in ids}

    def _bound_counts(self, name: str, bounds: list[Decimal]) -> list[int]:
        if BOUNDED[name][0] not in self.census.columns:
            return super()._bound_counts(name, bounds)
        return [self.listing.count(self.listing.query.but(**{name: bound})) for bound in bounds]

    def _commonest(self, name: str) -> list[Option]:
        labels: Any = LABELS[name]._default_manager
        sought = slug_of(self.sought.get(name, ""))
        among = (
            labels.filter(slug__contains=sought).values_list("pk", flat=True) if sought else None
        )
        most = LABELS_OFFERED + len(EMPTY_TAGS)
        counts = self.census.columns[name].commonest(self._besides(name), most, among)
        rows = labels.values_list("name", "slug", "pk")
        found = rows.filter(pk__among=counts).exclude(slug__in=EMPTY_TAGS)
        shown = sorted(found, key=lambda row: (-counts[row[2]], row[1]))[:LABELS_OFFERED]
        if left_out := set(self._chosen(name)) - {slug for _, slug, _ in shown}:
            shown += (chosen := list(rows.filter(slug__in=left_out)))
            counts |= self._counts(name, [pk for _, _, pk in chosen])
        return self._options(name, [(label, slug, counts[pk]) for label, slug, pk in shown])
