"""Finds pairs of games with nearly the same title, which staff then merge or dismiss."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Reverse
from rapidfuzz.distance import OSA

from catalog.importing.merging import MAX_YEARS_APART
from catalog.models import Game, PossibleDuplicate, Status
from catalog.models.querying import IS_EDITION
from catalog.search.names import read_name
from catalog.text import article_first, studio_key
from crosshoc_site.foundation.database.bulk import insert_rows

# Games are compared with their neighbours in the order of their keys, which keeps the work linear.
NEIGHBOURS = 4
SHARED_LETTERS = 3
SHORTEST_WITH_A_TYPO = 8
# A port that came a year too late for the importer to join it.
MAX_YEARS_APART_BY_ONE_STUDIO = MAX_YEARS_APART + 1
WORDS_THAT_ARE_NO_CHANCE = 4

_COMPARED = ["title", "released_on", "credits", "status", "fame"]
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
    new = set(_pairs(games)) - known
    rows = [(*pair, False) for pair in sorted(new - _grouped(new))]
    insert_rows(PossibleDuplicate, ["game", "other", "is_dismissed"], rows, ignore_conflicts=True)
    return PossibleDuplicate.objects.filter(is_dismissed=False).count()


def close_grouped_pairs(game_ids: Collection[int]) -> None:
    waiting = PossibleDuplicate.objects.filter(is_dismissed=False, game__id__among=game_ids)
    ids = {(one, other): pk for pk, one, other in waiting.values_list("pk", "game", "other")}
    PossibleDuplicate.objects.filter(pk__in=[ids[pair] for pair in _grouped(ids)]).delete()


def _grouped(pairs: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    """Games of one group are no duplicates, unless they are two spellings of one edition."""
    games = Game.objects.filter(IS_EDITION, pk__among=[pk for pair in pairs for pk in pair])
    editions = {game.pk: game for game in games.only("title", "parent")}

    def is_settled(one: int, other: int) -> bool:
        if not (edition := editions.get(one)):
            return False
        if not (sibling := editions.get(other)):
            return edition.parent_id == other
        is_same_name = read_name(edition.title).key == read_name(sibling.title).key
        return edition.parent_id == sibling.parent_id and not is_same_name

    return {pair for pair in pairs if is_settled(*pair) or is_settled(*reversed(pair))}


def dismiss(pairs: Iterable[tuple[int, int]]) -> None:
    """Note that they are different games, so that they are neither raised nor grouped."""
    for game_id, other_id in map(sorted, pairs):
        PossibleDuplicate.objects.update_or_create(
            {"is_dismissed": True}, game_id=game_id, other_id=other_id
        )


def sure_pairs() -> list[tuple[Game, Game]]:
    """The open pairs that are surely one game, each with the one to keep first."""
    pairs = PossibleDuplicate.objects.filter(
        is_dismissed=False, game__likeness_key=F("other__likeness_key")
    )
    shown = [f"{side}__{name}" for side in ("game", "other") for name in _COMPARED]
    loaded = pairs.select_related("game", "other").only(*shown).order_by("game__sort_key", "id")
    sure = [(each.game, each.other) for each in loaded if _is_one(each.game, each.other)]
    alike = defaultdict[Game, set[Game]](set)
    for pair in sure:
        for game in pair:
            alike[game].update(pair)
    # One with no date may fit both a game and its remake, which merging would then join.
    return [in_order_to_keep(one, other) for one, other in sure if alike[one] == alike[other]]


def in_order_to_keep(one: Game, other: Game) -> tuple[Game, Game]:
    """The published one first, or else the better known."""
    kept, rest = sorted([one, other], key=lambda g: (g.status != Status.PUBLISHED, -g.fame, g.pk))
    return kept, rest


def is_same_title(one: str, other: str) -> bool:
    """But for punctuation, numerals and an article. An edition's is not, nor is "Rayman +"."""
    name, its = (read_name(article_first(title)) for title in (one, other))
    return name.key == its.key and one.count("+") == other.count("+")


def _is_one(one: Game, other: Game) -> bool:
    """Many small games share a short title and a year."""
    if not is_same_title(one.title, other.title):
        return False
    name, its = (read_name(article_first(game.title)) for game in (one, other))
    is_long = min(len(name.words), len(its.words)) >= WORDS_THAT_ARE_NO_CHANCE
    studios = [set(map(studio_key, game.studio_names)) for game in (one, other)]
    is_same_year = one.year is not None and one.year == other.year
    return bool(studios[0] & studios[1]) or (is_long and is_same_year)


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
