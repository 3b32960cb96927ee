"""The games that one is compared with: the best rated of its genres and of its studio."""

from collections.abc import Collection
from itertools import chain, starmap
from typing import NamedTuple

from django.db.models import Q

from catalog.browse.orders import BEST_RATED
from catalog.browse.overview import Overview
from catalog.census.keeping import census_for
from catalog.census.selection import Selection
from catalog.models import Game
from catalog.models.games import GameQuerySet, in_genre

BEST_RATED_COMPARED = 1000
BY_THE_STUDIO_COMPARED = 100


class Candidate(NamedTuple):
    id: int
    rating_tenths: int
    genre_keys: str
    tag_keys: str
    credits: str


def candidates_for(
    game: Game, genre_ids: list[int], overview: Overview, leased: Collection[int]
) -> list[Candidate]:
    """With no genres, of any."""
    lists = [_leaders([pk], overview) for pk in genre_ids] or [_leaders([], overview)]
    leaders = {each.id: each for each in chain(*lists) if each.id != game.pk}.values()
    found = sorted(leaders, key=lambda each: (-each.rating_tenths, each.id))[:BEST_RATED_COMPARED]
    if len(found) == BEST_RATED_COMPARED:
        found += _by_the_studio(game, genre_ids, overview)
        found += _read(_listed(genre_ids).filter(pk__in=leased)) if leased else []
    return list({each.id: each for each in found if each.id != game.pk}.values())


def _leaders(genre_ids: list[int], overview: Overview) -> list[Candidate]:
    def find() -> list[Candidate]:
        # One more than are compared, since a game is not compared with itself.
        count, games = BEST_RATED_COMPARED + 1, _listed(genre_ids)
        if selection := _from_census(genre_ids, overview):
            games = Game.objects.filter(pk__among=selection.at(0, count))
        return _read(games, count)

    return overview.remembered(("best rated", genre_ids), find)


def _by_the_studio(game: Game, genre_ids: list[int], overview: Overview) -> list[Candidate]:
    if selection := _from_census(genre_ids, overview):
        studios = [studio.pk for studio in game.developers.all()]
        theirs = selection.where(Q(developer__in=studios) & ~Q(pk__among=[game.pk]))
        return _read(Game.objects.filter(pk__among=theirs.first(BY_THE_STUDIO_COMPARED)))
    credits_ = Game.developers.through.objects
    ids = credits_.filter(developer__games=game).exclude(game=game).values("game_id")
    return _read(_listed(genre_ids).filter(pk__in=ids), BY_THE_STUDIO_COMPARED)


def _listed(genre_ids: list[int]) -> GameQuerySet:
    return Game.objects.listed().in_any_genre(genre_ids) if genre_ids else Game.objects.listed()


def _from_census(genre_ids: list[int], overview: Overview) -> Selection | None:
    """The same as `_listed`, in a catalog so large that the database would look a long way."""
    if not (overview.is_large and (census := census_for(overview))):
        return None
    in_any = Q(*map(in_genre, genre_ids), _connector=Q.OR)
    return Selection(census, census.matching(Q(in_any, is_adult=False)), BEST_RATED)


def _read(games: GameQuerySet, most: int | None = None) -> list[Candidate]:
    rows = games.order_by(*BEST_RATED).values_list(*Candidate._fields)
    return list(starmap(Candidate, rows[:most]))
