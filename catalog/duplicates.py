"""Finds pairs of games with nearly the same title, which staff then merge or dismiss."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Reverse
from rapidfuzz.distance import OSA

from catalog.importing.merging import MAX_YEARS_APART
from catalog.models import Game, PossibleDuplicate
from catalog.text import studio_key
from crosshoc_site.foundation.database.bulk import insert_rows

# Games are compared with their neighbours in the order of their keys, which keeps the work linear.
NEIGHBOURS = 4
SHARED_LETTERS = 3
SHORTEST_WITH_A_TYPO = 8
# A port that came a year too late for the importer to join it.
MAX_YEARS_APART_BY_ONE_STUDIO = MAX_YEARS_APART + 1

_NUMBER = re.compile(r"\d+")


class KnownTitle(NamedTuple):
    id: int
    key: str
    year: int | None
    credits: str

    @property
    def studios(self) -> set[str]:
        return set(map(studio_key, self.credits.splitlines()))


def look_for_duplicates(near: Game | None = None) -> int:
    """Record the pairs in the whole catalog or around one game, and return how many are open."""
    games = Game.objects.filter(is_sample=False).exclude(likeness_key="")
    if near:
        start, end = near.likeness_key[:SHARED_LETTERS], near.likeness_key[-SHARED_LETTERS:]
        games = games.filter(Q(likeness_key__startswith=start) | Q(likeness_key__endswith=end))
    known = set(PossibleDuplicate.objects.values_list("game_id", "other_id"))
    rows = [(*pair, False) for pair in sorted(set(_pairs(games)) - known)]
    insert_rows(PossibleDuplicate, ["game", "other", "is_dismissed"], rows, ignore_conflicts=True)
    return PossibleDuplicate.objects.filter(is_dismissed=False).count()


def _pairs(games: QuerySet[Game]) -> Iterator[tuple[int, int]]:
    """Neighbours by title, also spelled backwards, since an early typo sorts two titles apart."""
    facts = games.values_list("id", "likeness_key", "released_on", "credits")
    for key_order in (F("likeness_key"), Reverse("likeness_key")):
        before: deque[KnownTitle] = deque(maxlen=NEIGHBOURS)
        for pk, key, released, studios in facts.order_by(key_order, "release_key", "id").iterator():
            entry = KnownTitle(pk, key, released.year if released else None, studios)
            yield from ((min(b.id, pk), max(b.id, pk)) for b in before if _look_alike(b, entry))
            before.append(entry)


def _look_alike(one: KnownTitle, other: KnownTitle) -> bool:
    if one.key != other.key and not _differ_by_a_typo(one.key, other.key):
        return False
    apart = abs(one.year - other.year) if one.year and other.year else 0
    share_a_studio = bool(one.studios & other.studios)
    if one.key == other.key:
        return apart <= (MAX_YEARS_APART_BY_ONE_STUDIO if share_a_studio else MAX_YEARS_APART)
    return apart == 0 and (share_a_studio or not (one.credits and other.credits))


def _differ_by_a_typo(one: str, other: str) -> bool:
    """Another number, or another last letter, is more likely a sequel or a sister game."""
    return (
        len(one) >= SHORTEST_WITH_A_TYPO
        and OSA.distance(one, other, score_cutoff=1) == 1
        and _NUMBER.findall(one) == _NUMBER.findall(other)
        and (len(one) != len(other) or one[:-1] != other[:-1])
    )
