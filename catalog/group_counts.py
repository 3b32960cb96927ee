"""Corrections that turn `counting`'s sums over single games into counts with each group once."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import Any

from django.db.models import Count, F, QuerySet, Sum, TextField, Value
from django.db.models.functions import Cast, Concat

from catalog.models import CountedGame
from catalog.models.counts import IN_A_GROUP
from catalog.models.fields import EachId
from crosshoc_site.foundation.database.lookups import Gathered

_ID = re.compile("[0-9]+")
_END = Value(";", TextField())


def _groups(rows: QuerySet[CountedGame]) -> QuerySet[Any]:
    """Those of which several games are among the rows."""
    moments = rows.filter(IN_A_GROUP).values("group_key", "revision", "weight")
    return moments.annotate(size=Count("*")).filter(size__gt=1)


def surplus(rows: QuerySet[CountedGame]) -> int:
    """By how much a total is too high."""
    groups = _groups(rows).annotate(extra=(F("size") - 1) * F("weight"))
    return int(groups.aggregate(games=Sum("extra", default=0))["games"])


def shared(rows: QuerySet[CountedGame], ids: EachId) -> Counter[Any]:
    """Less for each label that several games of a group have."""
    changes = Counter[Any]()
    for weight, texts in _gathered(rows, ids.source_expressions[0]).items():
        groups = list(map(_ID.findall, texts))
        repeated = Counter(chain(*groups)) - Counter(chain(*map(set, groups)))
        changes.subtract({int(key): weight * times for key, times in repeated.items()})
    return Counter({key: change for key, change in changes.items() if change})


def joined_values(rows: QuerySet[CountedGame], column: F) -> Counter[Any]:
    """Each group moves from its games' values to one entry with all: numbers, or genres' keys."""
    changes = Counter[Any]()
    read: Callable[[str], Any] = cache(_as_keys if column == F("genre_keys") else int)
    for weight, texts in _gathered(rows, column).items():
        groups = [[read(each.strip(",{}")) for each in text.split(";")[:-1]] for text in texts]
        joined = Counter(tuple(sorted(set(values))) for values in groups)
        changes.update({values: weight * times for values, times in joined.items()})
        changes.subtract({(value,): weight * n for value, n in Counter(chain(*groups)).items()})
    return changes


def _as_keys(ids: str) -> str:
    return f",{ids}," if ids else ","


def _gathered(rows: QuerySet[CountedGame], column: Any) -> dict[int, list[str]]:
    """By weight, each group's values as one text: "5;,7;", or on PostgreSQL "{3,7};,{3};"."""
    groups = _groups(rows).annotate(text=Gathered(Concat(Cast(column, TextField()), _END)))
    found = defaultdict(list)
    for each in groups:
        found[each["weight"]].append(each["text"])
    return found
