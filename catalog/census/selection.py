from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from django.db.models import Q

from catalog.browse.orders import Order
from catalog.census.counting import Census
from catalog.census.roll import Bits, count, places_in


@dataclass(frozen=True)
class Selection:
    """Some of a census's games, in an order. It gives their ids."""

    census: Census
    bits: Bits
    order: Order

    def where(self, condition: Q) -> Self:
        return replace(self, bits=self.bits & self.census.matching(condition))

    def best(self, most: int, by: Order) -> Self:
        places = self.census.rankings[by].first(self.bits, most)
        return replace(self, bits=self.census.roll.bits(places))

    def at(self, start: int, size: int) -> list[int]:
        places = self.census.rankings[self.order].first(self.bits, start + size)
        return self.census.roll.ids_at(places[start:])

    def first(self, most: int) -> list[int]:
        """In any order, which spares a walk through the whole ranking where there are so few."""
        is_all = count(self.bits) <= most
        return self.census.roll.ids_at(places_in(self.bits)) if is_all else self.at(0, most)

    def after(self, game_id: int, size: int) -> list[int]:
        """None follow a game that is gone."""
        roll, ranking = self.census.roll, self.census.rankings[self.order]
        for place in roll.places_of([game_id]):
            return roll.ids_at(ranking.first(self.bits, size, after=place))
        return []

    def by_day(self, most: int) -> dict[date, tuple[list[int], int]]:
        return self.census.roll.days_in(self.bits, most)
