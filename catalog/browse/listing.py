"""From a catalog address to its games, in order."""

import math
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q
from django.utils import timezone

from catalog.browse import mine, periods
from catalog.browse.overview import TOP_SIZE, Overview
from catalog.browse.query import LABELS, CatalogQuery
from catalog.labels import ids_named
from catalog.models import Game, Genre
from catalog.models.games import GameQuerySet, genre_key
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


@dataclass(frozen=True)
class Page:
    games: list[Game]
    total: int
    number: int
    count: int


@dataclass
class Listing:
    query: CatalogQuery
    overview: Overview
    user: User | None

    @cached_property
    def listed(self) -> GameQuerySet:
        may_see_adult = self.user is not None and self.user.shows_adult_games
        return Game.objects.listed(adult=self.query.adult and may_see_adult)

    @cached_property
    def search(self) -> Search | None:
        return search(self.query.q, self.listed) if self.query.q else None

    def eligible(self, query: CatalogQuery) -> GameQuerySet:
        """What this list's filters leave, or a variation of them with the same search.

        For a top list, that is all that could be in it.
        """
        games = self.listed.filter(self.search.condition) if self.search else self.listed.all()
        if query.mine:
            games = games.filter(pk__in=mine.GAME_IDS[query.mine](self.user) if self.user else [])
        games = _by_genres(games, query, self.overview)
        games = games.filter(*_by_labels(query), *_by_dates(query), *_by_bounds(query))
        return games.fit_for_top() if query.is_top else games

    def count(self, query: CatalogQuery) -> int:
        games = self.eligible(query)
        return (games[:TOP_SIZE] if query.is_top else games).count()

    @cached_property
    def games(self) -> GameQuerySet:
        query, games = self.query, self.eligible(self.query)
        if query.is_top:
            games = Game.objects.filter(pk__in=games.order_by(*BEST_RATED)[:TOP_SIZE].values("pk"))
        if query.sort == "relevance" and self.search:
            return games.order_by(*self.search.order)
        return games.order_by(*ORDERS.get(query.sort) or _own_order(query))

    def page(self, size: int) -> Page:
        total, start = self.games.count(), (self.query.page - 1) * size
        found = list(self.games[start : start + size]) if start < total else []
        return Page(found, total, self.query.page, math.ceil(total / size))

    def shelves(self, size: int) -> list[tuple[Genre, list[Game]]]:
        chosen = self.overview.genre_ids(self.query.genre)
        genres = [g for g, _ in self.overview.counted_genres if g.pk in chosen or not chosen]
        filled = [(genre, list(self.games.in_any_genre([genre.pk])[:size])) for genre in genres]
        return [(genre, found) for genre, found in filled if found]


def featured_games(count: int = 4) -> list[Game]:
    """Staff's picks, made up with the most popular games."""
    games = Game.objects.listed()
    picked = games.filter(featured_position__isnull=False).order_by("featured_position", "id")
    picks = list(picked[:count])
    if len(picks) < count:
        picks += games.filter(featured_position=None).order_by(*MOST_POPULAR)[: count - len(picks)]
    return picks


def _own_order(query: CatalogQuery) -> tuple[str, ...]:
    if query.section == "new":
        return NEWEST
    if query.is_top or query.metric == "year":
        return BEST_RATED
    if query.metric:
        return MOST_POPULAR
    return ("release_key", "id") if query.range == "calendar" else SHUFFLED


def _by_genres(games: GameQuerySet, query: CatalogQuery, overview: Overview) -> GameQuerySet:
    wanted = [genre.pk for genre in map(overview.genre_named, query.genre) if genre]
    if len(wanted) < len(query.genre):
        return games.none()
    for genre in filter(None, map(overview.genre_named, query.exclude)):
        games = games.exclude(genre_keys__contains=genre_key(genre.pk))
    if query.match == "all":
        return games.filter(*(Q(genre_keys__contains=genre_key(pk)) for pk in wanted))
    return games.in_any_genre(wanted) if wanted else games


def _by_labels(query: CatalogQuery) -> list[Q]:
    """Subqueries and not joins, so that a game with two of the names is listed once."""
    conditions = []
    for name, model in LABELS.items():
        if names := getattr(query, name):
            links = getattr(Game, f"{name}s").through
            named = Q(**{f"{name}__in": ids_named(model, names)})
            conditions.append(Q(pk__in=links._default_manager.filter(named).values("game_id")))
    return conditions


def _by_dates(query: CatalogQuery) -> list[Q]:
    today = timezone.localdate()
    conditions = []
    if query.section == "new":
        conditions.append(periods.new_releases(today))
    if query.range:
        conditions.append(periods.released_in(query.range, query.calendar_month, query.day, today))
    if query.metric not in ("", "all-time"):
        year = today.year if query.metric == "year" else int(query.metric)
        conditions.append(periods.released_between(year, year))
    if query.year_min or query.year_max:
        conditions.append(periods.released_between(query.year_min, query.year_max))
    return conditions


def _by_bounds(query: CatalogQuery) -> list[Q]:
    conditions = []
    if query.rating_min is not None:
        # An unrated game is stored as 0, but has no rating that could reach any bound.
        conditions.append(Q(rating_tenths__gte=max(math.ceil(query.rating_min * 10), 1)))
    if query.price_max is not None:
        conditions.append(Q(monthly_price__lte=math.floor(query.price_max)))
    return conditions
