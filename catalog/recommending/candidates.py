"""The games that one is compared with, in order to find similar ones.

The best rated of a genre or a studio are the same for all of its games, so they are read once.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from django.core.cache import caches
from django.db.models import Q

from catalog.browse.conditions import has_any_id
from catalog.browse.orders import BEST_RATED
from catalog.browse.overview import NOT_ADULT, Overview
from catalog.counting import REVISIONS_CORRECTED, Counted
from catalog.models import CountedGame, Game
from catalog.models.fields import parse_keys
from catalog.models.games import by_any_studio
from catalog.models.querying import GameQuerySet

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
    if not game_ids:
        return Candidates({}, {}, {}, {})
    return _read(Game.objects.listed().filter(pk__among=game_ids), len(game_ids))


def best_of_all(overview: Overview) -> Candidates:
    return _kept(Q(), Game.objects.listed, BEST_RATED_COMPARED, overview)


def best_in_genre(genre_id: int, overview: Overview) -> Candidates:
    in_it = has_any_id("genre", [genre_id])

    def games() -> GameQuerySet:
        return Game.objects.listed().filter(in_it, rating_tenths__gte=_floor(in_it, overview))

    return _kept(in_it, games, BEST_RATED_COMPARED, overview)


def best_by_studio(studio_id: int, overview: Overview) -> Candidates:
    def games() -> GameQuerySet:
        return Game.objects.listed().filter(by_any_studio([studio_id]))

    return _kept(has_any_id("developer", [studio_id]), games, BY_THE_STUDIO_COMPARED, overview)


def _kept(
    counted: Q, games: Callable[[], GameQuerySet], most: int, overview: Overview
) -> Candidates:
    """Read afresh after any change to a game that is among them, or that would now be."""
    key = f"candidates:{counted}"
    revision, found = caches["local"].get(key, (0, None))
    if found and revision < overview.revision:
        lowest = min(found.ratings.values()) if len(found.ratings) == most else 0
        changes = CountedGame.objects.filter(
            counted, revision__gt=revision, rating_tenths__gte=lowest
        )
        if overview.revision - revision > REVISIONS_CORRECTED or changes.exists():
            found = None
    found = found or _read(games(), most)
    caches["local"].set(key, (overview.revision, found), None)
    return found


def _floor(in_genre: Q, overview: Overview) -> int:
    """The genre has enough games at or above this rating. The bound lets indexes skip the rest."""
    games, found = Counted(overview.revision, NOT_ADULT & in_genre), 0
    for (rating, *_), count in sorted(games.by_values("rating_tenths").items(), reverse=True):
        if (found := found + count) > BEST_RATED_COMPARED:
            return int(rating)
    return 0


def _read(games: GameQuerySet, most: int) -> Candidates:
    columns = "pk", "rating_tenths", "genre_keys", "tag_keys", "parent_id"
    ratings, by_genre, by_tag, by_parent = {}, defaultdict(set), defaultdict(set), defaultdict(set)
    for pk, rating, genres, tags, parent in games.order_by(*BEST_RATED).values_list(*columns)[
        :most
    ]:
        ratings[pk] = rating
        for genre_id in parse_keys(genres):
            by_genre[genre_id].add(pk)
        for tag_id in parse_keys(tags):
            by_tag[tag_id].add(pk)
        if parent:
            by_parent[parent].add(pk)
    return Candidates(ratings, dict(by_genre), dict(by_tag), dict(by_parent))
