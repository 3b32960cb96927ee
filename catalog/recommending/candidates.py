"""The games that one is compared with, in order to find similar ones.

The best rated of a genre or a studio are the same for all of its games, so they are read once.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.core.cache import caches
from django.db.models import Q, QuerySet

from catalog.browse.conditions import has_any_id
from catalog.browse.orders import BEST_RATED
from catalog.browse.overview import NOT_ADULT, Overview
from catalog.counting import REVISIONS_CORRECTED, Counted
from catalog.models import CountedGame, Game
from catalog.models.fields import parse_keys

BEST_RATED_COMPARED = 1000
BY_THE_STUDIO_COMPARED = 100


@dataclass(frozen=True)
class Candidates:
    # In tenths, by the game's id.
    ratings: dict[int, int]
    # The games that have each genre or tag, by the label's id.
    by_genre: dict[int, set[int]]
    by_tag: dict[int, set[int]]
    # Editions, by their parent's id.
    by_parent: dict[int, set[int]]

    def only(self, game_ids: set[int]) -> "Candidates":
        return Candidates(
            {pk: rating for pk, rating in self.ratings.items() if pk in game_ids},
            {pk: holders & game_ids for pk, holders in self.by_genre.items()},
            {pk: holders & game_ids for pk, holders in self.by_tag.items()},
            self.by_parent,
        )


def among(game_ids: Collection[int]) -> Candidates:
    return _sorted_out(_rows(Q(pk__among=game_ids)) if game_ids else [])


def best_of_all(overview: Overview) -> Candidates:
    if found := _kept(Q(), BEST_RATED_COMPARED, overview):
        return found
    return _keep(Q(), _sorted_out(_rows(Q())[:BEST_RATED_COMPARED]), overview)


def best_in_genre(genre_id: int, overview: Overview) -> Candidates:
    if found := _kept(in_it := has_any_id("genre", [genre_id]), BEST_RATED_COMPARED, overview):
        return found
    rows = _rows(in_it & Q(rating_tenths__gte=_floor(in_it, overview)))
    return _keep(in_it, _sorted_out(rows[:BEST_RATED_COMPARED]), overview)


def best_by_studios(studio_ids: Collection[int], overview: Overview) -> dict[int, Candidates]:
    """One query reads them all, unless a large studio crowds the others out of it."""
    most, counted = BY_THE_STUDIO_COMPARED, {pk: has_any_id("developer", [pk]) for pk in studio_ids}
    found = {pk: kept for pk in counted if (kept := _kept(counted[pk], most, overview))}
    while missing := counted.keys() - found.keys():
        rows = list(_rows(Q(developers__in=missing), "developers")[: most * len(missing)])
        for pk in missing:
            own = [row[:-1] for row in rows if row[-1] == pk]
            if len(own) >= most or len(rows) < most * len(missing):
                found[pk] = _keep(counted[pk], _sorted_out(own[:most]), overview)
    return found


def _kept(counted: Q, most: int, overview: Overview) -> Candidates | None:
    """None after any change to a game that is among them, or that would now be."""
    found: Candidates | None
    revision, found = caches["local"].get(f"candidates:{counted}", (0, None))
    if not found or revision >= overview.revision:
        return found
    lowest = min(found.ratings.values()) if len(found.ratings) == most else 0
    changes = CountedGame.objects.filter(counted, revision__gt=revision, rating_tenths__gte=lowest)
    if overview.revision - revision > REVISIONS_CORRECTED or changes.exists():
        return None
    return _keep(counted, found, overview)


def _keep(counted: Q, found: Candidates, overview: Overview) -> Candidates:
    caches["local"].set(f"candidates:{counted}", (overview.revision, found), None)
    return found


def _floor(in_genre: Q, overview: Overview) -> int:
    """The genre has enough games at or above this rating. The bound lets indexes skip the rest."""
    games, found = Counted(overview.revision, NOT_ADULT & in_genre), 0
    for (rating, *_), count in sorted(games.by_values("rating_tenths").items(), reverse=True):
        if (found := found + count) > BEST_RATED_COMPARED:
            return int(rating)
    return 0


def _rows(condition: Q, *more: str) -> QuerySet[Game, tuple[Any, ...]]:
    columns = "pk", "rating_tenths", "genre_keys", "tag_keys", "parent_id", *more
    return Game.objects.listed().filter(condition).order_by(*BEST_RATED).values_list(*columns)


def _sorted_out(rows: Iterable[tuple[Any, ...]]) -> Candidates:
    ratings, by_genre, by_tag, by_parent = {}, defaultdict(set), defaultdict(set), defaultdict(set)
    for pk, rating, genres, tags, parent in rows:
        ratings[pk] = rating
        for genre_id in parse_keys(genres):
            by_genre[genre_id].add(pk)
        for tag_id in parse_keys(tags):
            by_tag[tag_id].add(pk)
        if parent:
            by_parent[parent].add(pk)
    return Candidates(ratings, dict(by_genre), dict(by_tag), dict(by_parent))
