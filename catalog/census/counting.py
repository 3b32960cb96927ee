"""A census, which answers the very conditions that the database is given."""

import operator
import time
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any

from django.db.models import Q

from catalog.browse import orders
from catalog.browse.query import LABELS
from catalog.census.columns import Column
from catalog.census.ranking import Ranking
from catalog.census.roll import Bits, Roll
from catalog.models import Game, GameGenre
from catalog.models.games import FIT_FOR_TOP, parse_keys
from catalog.search.concordance import volumes_of

COLUMNS = ["is_adult", "is_unreleased", "badge", "release_precision", "monthly_price"]
REVIEWED_COLUMNS = ["rating_tenths", "is_fit_for_top"]
# At a million games each takes 125 KB.
SETS_KEPT = 256

_BOUNDS: dict[str, Callable[[Any, Any], bool]] = {"gte": operator.ge, "lte": operator.le}


class NotCovered(Exception):
    """The census has nothing on this condition."""


class Census:
    """Reviews change ratings and orders without a new version, so only a large one holds those."""

    def __init__(self, version: str, *, is_large: bool) -> None:
        self.version, self.taken_at = version, time.monotonic()
        games = Game.objects.listed(adult=True)
        self.roll = roll = Roll(games)
        rated = games.annotate(is_fit_for_top=FIT_FOR_TOP)
        self.columns = {
            name: Column(roll, rated, name, "id") for name in COLUMNS + REVIEWED_COLUMNS * is_large
        }
        self.columns["genre_keys"] = Column(roll, GameGenre.objects.all(), "genre", "game_id")
        for name in LABELS:
            links = getattr(Game, f"{name}s").through._default_manager.all()
            self.columns[name] = Column(roll, links, name, "game_id")
        ranked = orders.LASTING + orders.REVIEWED * is_large
        self.rankings = {order: Ranking(roll, games.order_by(*order)) for order in ranked}
        self.volumes = list(volumes_of(games)) if is_large else []
        self.having = lru_cache(SETS_KEPT)(self._work_out)

    def matching(self, condition: Any) -> Bits:
        if isinstance(condition, tuple):
            name, wanted = condition
            if name == "pk__among":
                return self.roll.bits(self.roll.places_of(wanted))
            return self.having(name, tuple(wanted) if isinstance(wanted, list) else wanted)
        if not isinstance(condition, Q):
            raise NotCovered
        found, everyone = list(map(self.matching, condition.children)), self.roll.everyone
        bits = reduce(
            operator.or_ if condition.connector == Q.OR else operator.and_, found or [everyone]
        )
        return everyone ^ bits if condition.negated else bits

    def _work_out(self, name: str, wanted: Any) -> Bits:
        if name == "release_key__range":
            return self.roll.released(*wanted)
        field, _, lookup = name.partition("__")
        if not (column := self.columns.get(field)):
            raise NotCovered
        if lookup in _BOUNDS:
            return column.having(each for each in column.values if _BOUNDS[lookup](each, wanted))
        if lookup == "holds":
            return column.having(parse_keys(wanted))
        if lookup in ("", "in"):
            return column.having(wanted if lookup else [wanted])
        raise NotCovered
