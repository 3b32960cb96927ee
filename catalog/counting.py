"""How many games meet some filters: every total, and every count in the filter panel.

Counts come from `CountedGame`, a narrow table to which rows are only added. When a review takes a
game from 8.9 to 9.1, it adds the old values with a weight of -1 and the new ones with a weight of
1, under the catalog's next revision number. A count is the sum of the weights.

So a count as of one revision never changes, and can be cached. To bring it up to date, a process
adds the few rows of the later revisions, however large the catalog is.

A game and its editions count once, if any of them meets the filters. When one of them changes, the
rows of all are cancelled and added again. So those of a group that have one revision and weight are
the whole group at one moment, and can be counted as one.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.core.cache import caches
from django.db import connection, transaction
from django.db.models import (
    BigIntegerField,
    Case,
    Count,
    Exists,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
    When,
)
from django.db.models.functions import Coalesce

from catalog import group_counts
from catalog.labels import links_of
from catalog.models import CatalogState, CountedGame, Game
from catalog.models.fields import EachId, as_keys, parse_keys
from catalog.models.querying import FIT_FOR_TOP, HAS_OWN_ACCESS, SOLD_OUT
from crosshoc_site.foundation.database.batches import IDS_A_STATEMENT, batches
from crosshoc_site.foundation.database.bulk import insert_rows

# A cached count that is further behind than this is made afresh, so older rows can be deleted.
REVISIONS_CORRECTED = 10_000
# Of thousands of studios or tags, only the counts of the commonest are cached.
LABELS_CACHED = 100

_COPIED = ["group_key", "rating_tenths", "price_cents", "was_cents", "release_key", "is_adult"]
_COPIED += ["is_unreleased"]
_COPIED += ["is_fit_for_top", "is_sold_out", "is_with_access", "badge", "release_precision"]
_KEYS = ["platform_keys", "available_keys", "tag_keys", "genre_keys", "developer_keys"]

_Values = dict[int, list[Any]]


@transaction.atomic
def record(game_ids: Collection[int]) -> None:
    """Bring the counts in line with these games, which were added, changed or deleted.

    It locks `CatalogState` until the transaction ends, so that revisions commit in order. To
    avoid a deadlock, lock all the games that the transaction will change before calling it.
    """
    CatalogState.objects.update(revision=F("revision") + 1)
    revision = CatalogState.current().revision
    for some in batches(sorted(game_ids), IDS_A_STATEMENT):
        counted, present = _with_their_groups(some)
        both = [*counted.items(), *present.items()]
        changed = {pk for pk, _ in both if counted.get(pk) != present.get(pk)}
        groups = {group for pk, (group, *_) in both if group and pk in changed}
        changed |= {pk for pk, (group, *_) in both if group in groups}
        rows = [
            (game_id, revision, weight, *_for_database(values))
            for game_id in sorted(changed)
            for weight, values in [(-1, counted.get(game_id)), (1, present.get(game_id))]
            if values
        ]
        insert_rows(CountedGame, ["game_id", "revision", "weight", *_COPIED, *_KEYS], rows)


def _with_their_groups(game_ids: Collection[int]) -> tuple[_Values, _Values]:
    """As counted and as they are: these games, and all that they are or were grouped with."""
    counted: _Values = {}
    present: _Values = {}
    seen, fresh = set[int](), list(game_ids)
    while fresh:
        counted |= _as_counted(fresh)
        present |= _as_they_are(fresh)
        seen.update(fresh)
        groups = {group for group, *_ in [*counted.values(), *present.values()] if group}
        members = CountedGame.objects.filter(group_key__among=list({*groups, *fresh}))
        fresh = list({*groups, *members.values_list("game_id", flat=True)} - seen)
    return counted, present


def _as_counted(game_ids: Collection[int]) -> _Values:
    # The range keeps PostgreSQL on the index while a newly filled table has no statistics.
    span = min(game_ids), max(game_ids)
    rows = CountedGame.objects.filter(game_id__among=game_ids, game_id__range=span)
    rows = rows.order_by("game_id", "id")
    columns = "game_id", "weight", *_COPIED, *_KEYS
    latest = {pk: (weight, values) for pk, weight, *values in rows.values_list(*columns)}
    return {pk: values for pk, (weight, values) in latest.items() if weight > 0}


def _as_they_are(game_ids: Collection[int]) -> _Values:
    games = Game.objects.listed(adult=True).filter(pk__among=game_ids)
    games = games.annotate(
        is_fit_for_top=FIT_FOR_TOP, is_sold_out=SOLD_OUT, is_with_access=HAS_OWN_ACCESS
    )
    as_parent = Game.objects.filter(parent=OuterRef("pk")).values("parent_id")[:1]
    group = Coalesce("parent_id", Subquery(as_parent), output_field=BigIntegerField())
    games = games.annotate(group_key=group)
    free = Case(When(free_platform_keys="", then="platform_keys"), default="free_platform_keys")
    rows = games.annotate(available_keys=free).values_list("pk", *_COPIED, *_KEYS[:4])
    studios = links_of("developers", game_ids, "id")
    # Sorted, so that games with the same genres in another order are counted as one group.
    return {
        pk: [*values, as_keys(sorted(parse_keys(genres))), as_keys(sorted(studios[pk]))]
        for pk, *values, genres in rows
    }


def _for_database(values: list[Any]) -> list[Any]:
    prepare = CountedGame._meta.get_field("genre_keys").get_db_prep_value
    copied, keys = values[: len(_COPIED)], values[len(_COPIED) :]
    return [*copied, *(prepare(each, connection) for each in keys)]


def delete_cancelled_rows() -> None:
    """A game's rows up to a cancelling one add up to nothing. Those that no cache needs can go."""
    # Twice as far back, to leave a margin for requests that are under way.
    long_ago = CatalogState.current().revision - 2 * REVISIONS_CORRECTED
    cancelling = CountedGame.objects.filter(weight=-1, revision__lte=long_ago)
    later = cancelling.filter(game_id=OuterRef("game_id"), id__gte=OuterRef("id"))
    CountedGame.objects.filter(Exists(later)).delete()


@dataclass(frozen=True)
class _Cached:
    revision: int
    counts: Counter[Any]
    # The highest count that a label which is left out of `counts` can have.
    ceiling: int = 0

    def plus(self, revision: int, changes: Counter[Any]) -> "_Cached":
        counts, gain = self.counts.copy(), 0
        for key, change in changes.items():
            if self.ceiling and key not in counts:
                gain = max(gain, change)
            else:
                counts[key] += change
        return _Cached(revision, +counts, self.ceiling + gain)

    def trimmed(self) -> "_Cached":
        ranked = self.counts.most_common(LABELS_CACHED + 1)
        ceiling = max([self.ceiling, *(count for _, count in ranked[LABELS_CACHED:])])
        return _Cached(self.revision, Counter(dict(ranked[:LABELS_CACHED])), ceiling)

    def knows_the_first(self, count: int) -> bool:
        return not self.ceiling or sum(n >= self.ceiling for n in self.counts.values()) >= count


@dataclass(frozen=True)
class Counted:
    """The published games that meet a condition on `CountedGame`'s columns, as of a revision."""

    revision: int
    condition: Q
    # Narrows them to a search's results or a member's own games. Such counts are not cached.
    among: QuerySet[Game] | None = None
    # Whether a game and its editions count as one.
    is_folded: bool = True

    def total(self) -> int:
        return self._counts(None).total()

    def by_values(self, column: str) -> Counter[tuple[Any, ...]]:
        """For "price_cents", `{(500,): 9, (500, 700): 1}`: a group has all its games' values."""
        return self._counts(F(column))

    def by_label(self, column: str, commonest: int = 0) -> Counter[int]:
        """The number of games for each id in a `*_keys` column, or for only the commonest."""
        counts = self._counts(EachId(column), commonest)
        return Counter(dict(counts.most_common(commonest))) if commonest else counts

    def by_label_uncached(self, column: str) -> Counter[int]:
        return +self._sum(EachId(column))

    def _counts(self, group: F | EachId | None, commonest: int = 0) -> Counter[Any]:
        if self.among is not None:
            return +self._sum(group, commonest=commonest)
        key = f"{group}:{commonest}:{self.is_folded}:{self.condition}"
        known: _Cached | None = caches["counts"].get(key)
        if known and known.revision >= self.revision:
            return known.counts
        if known and self.revision - known.revision <= REVISIONS_CORRECTED:
            known = known.plus(self.revision, self._sum(group, since=known.revision))
        if not (known and known.revision == self.revision and known.knows_the_first(commonest)):
            known = _Cached(self.revision, +self._sum(group, commonest=commonest))
        caches["counts"].set(key, known.trimmed() if commonest else known)
        return known.counts

    def _sum(
        self, group: F | EachId | None, since: int | None = None, commonest: int = 0
    ) -> Counter[Any]:
        rows = CountedGame.objects.filter(self.condition, revision__lte=self.revision)
        if since is not None:
            rows = rows.filter(revision__gt=since)
        if self.among is not None:
            rows = rows.filter(game_id__in=self.among.values("pk"))
        if group is None:
            sums = rows.aggregate(games=Sum("weight", default=0), grouped=Count("group_key"))
            is_too_high = self.is_folded and sums["grouped"] > 1
            return Counter(games=sums["games"] - (group_counts.surplus(rows) if is_too_high else 0))
        return self._sum_by(group, rows, commonest)

    def _sum_by(
        self, group: F | EachId, rows: QuerySet[CountedGame], commonest: int
    ) -> Counter[Any]:
        counts = Counter[Any]()
        if self.is_folded:
            counts = (
                group_counts.joined_values(rows, group)
                if isinstance(group, F)
                else group_counts.shared(rows, group)
            )
        sums_by_value = rows.values_list(group).annotate(games=Sum("weight"))
        if commonest and connection.vendor == "postgresql":
            # Any of those that are corrected may drop out of the commonest.
            most = LABELS_CACHED + 1 + len(counts)
            sums_by_value = sums_by_value.order_by("-games", group)[:most]
        for value, count in sums_by_value:
            if isinstance(group, F):
                counts[value,] += count
            else:
                for key in parse_keys(value) if isinstance(value, str) else [value]:
                    counts[key] += count
        return counts
