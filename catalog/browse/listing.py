"""From a catalog address to its games, in order."""

import math
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from catalog.browse import mine, paging
from catalog.browse.census import Bits, Census, NotCovered, census_for
from catalog.browse.conditions import conditions_of
from catalog.browse.overview import TOP_SIZE, Overview
from catalog.browse.query import CatalogQuery
from catalog.models import Game, Genre
from catalog.models.games import FIT_FOR_TOP, GameQuerySet
from catalog.search.finder import Search, search
from crosshoc_site.accounts.models import User

# Each has an index of its own on Game.
BEST_RATED = ("-rating_tenths", "id")
MOST_POPULAR = ("-popularity", "-rating_tenths", "id")
NEWEST = ("-release_key", "id")
SHUFFLED = ("shuffle_key", "id")
ORDERS = {
    "date-added": ("-created_at", "-id"),
    "name": ("sort_key", "id"),
    "release-date": NEWEST,
    "popularity": MOST_POPULAR,
    "average-rating": BEST_RATED,
    "price": ("monthly_price", "id"),
}


# So few of a large catalog's games would take long to come across in an order's index.
FEW_GAMES = 2500
BANNER_SECONDS = 20


@dataclass(frozen=True)
class Page:
    games: list[Game]
    total: int
    number: int
    count: int

    @property
    def cursor(self) -> int | None:
        """With it as `after`, the next page is found without counting off all before it."""
        return self.games[-1].pk if self.games and self.number < self.count else None


@dataclass
class Listing:
    query: CatalogQuery
    overview: Overview
    user: User | None

    @property
    def _shows_adult(self) -> bool:
        return self.query.adult and self.user is not None and self.user.shows_adult_games

    @cached_property
    def listed(self) -> GameQuerySet:
        return Game.objects.listed(adult=self._shows_adult)

    @cached_property
    def census(self) -> Census | None:
        return census_for(self.overview)

    @cached_property
    def search(self) -> Search | None:
        return search(self.query.q, self.listed) if self.query.q else None

    def eligible(self, query: CatalogQuery) -> GameQuerySet:
        """What this list's filters leave, or a variation of them with the same search.

        For a top list, that is all that could be in it.
        """
        conditions = conditions_of(query, self.overview, self.census)
        if self.search:
            conditions.append(self.search.condition)
        if query.mine:
            conditions.append(Q(pk__in=mine.GAME_IDS[query.mine](self.user) if self.user else []))
        if self.census and self.census.is_large:
            bits = self.bits_of(query)
            if bits is not None and bits.bit_count() <= FEW_GAMES:
                conditions.append(Q(pk__among=self.census.ids_in(bits)))
        return self.listed.filter(*conditions, *[FIT_FOR_TOP] * query.is_top)

    def bits_of(self, query: CatalogQuery) -> Bits | None:
        """The same as `eligible`, if the census can tell."""
        if not self.census or self.query.q or query.mine:
            return None
        conditions = conditions_of(query, self.overview, self.census)
        if not self._shows_adult:
            conditions.append(Q(is_adult=False))
        if query.is_top:
            conditions.append(Q(is_fit_for_top=True))
        try:
            return self.census.matching(Q(*conditions))
        except NotCovered:
            return None

    def count(self, query: CatalogQuery) -> int:
        if (bits := self.bits_of(query)) is not None:
            return min(bits.bit_count(), TOP_SIZE) if query.is_top else bits.bit_count()
        if self.search and self.search.ranked and query.is_plain_search:
            return self.search.total
        games = self.eligible(query)
        return (games[:TOP_SIZE] if query.is_top else games).count()

    @cached_property
    def games(self) -> GameQuerySet:
        query, games = self.query, self.eligible(self.query)
        if query.is_top:
            games = Game.objects.filter(pk__in=games.order_by(*BEST_RATED)[:TOP_SIZE].values("pk"))
        if query.sort == "relevance" and self.search:
            return games.order_by(*self.search.order).for_cards()
        order = ORDERS.get(query.sort) or _own_order(query)
        if order == NEWEST and self.census and (bits := self.bits_of(query)):
            # Or the index would be walked from the far future.
            games = games.filter(release_key__lte=self.census.last_day_in(bits))
        return games.order_by(*order).for_cards()

    def page(self, size: int) -> Page:
        total, start = self.count(self.query), (self.query.page - 1) * size
        found = self._games_from(start, min(size, total - start)) if start < total else []
        return Page(found, total, self.query.page, math.ceil(total / size))

    def _games_from(self, start: int, size: int) -> list[Game]:
        query = self.query
        if not (self.search and query.sort == "relevance"):
            after = paging.after(self.games, query.after, size) if query.after else None
            return after or paging.at(self.games, start, size)
        if query.is_plain_search and len(ids := self.search.best_ids[start : start + size]) == size:
            games = Game.objects.for_cards().in_bulk(ids)
            return [games[pk] for pk in ids if pk in games]
        return list(self.games[start : start + size])

    def shelves(self, size: int) -> list[tuple[Genre, list[Game]]]:
        chosen = self.overview.genre_ids(self.query.genre)
        genres = [g for g, _ in self.overview.counted_genres if g.pk in chosen or not chosen]
        filled = [(genre, list(self.games.in_any_genre([genre.pk])[:size])) for genre in genres]
        return [(genre, found) for genre, found in filled if found]


def featured_games(overview: Overview, count: int = 4) -> list[Game]:
    """Staff's picks, made up with the most popular games."""

    def pick() -> list[Game]:
        games = Game.objects.listed()
        picked = games.filter(featured_position__isnull=False).order_by("featured_position", "id")
        picks = list(picked[:count])
        if missing := count - len(picks):
            picks += games.filter(featured_position=None).order_by(*MOST_POPULAR)[:missing]
        return picks

    return overview.remembered(("featured", count), pick, BANNER_SECONDS)


def _own_order(query: CatalogQuery) -> tuple[str, ...]:
    if query.section == "new":
        return NEWEST
    if query.is_top or query.metric == "year":
        return BEST_RATED
    if query.metric:
        return MOST_POPULAR
    return ("release_key", "id") if query.range == "calendar" else SHUFFLED
