"""From a catalog address to its games, in order."""

import math
from dataclasses import dataclass, field

from django.db.models import OuterRef, Q, Subquery
from django.utils.functional import cached_property

from catalog.browse import mine, paging
from catalog.browse.conditions import census_conditions_of, conditions_of
from catalog.browse.orders import BEST_RATED, MOST_POPULAR, order_of
from catalog.browse.overview import TOP_SIZE, Overview
from catalog.browse.query import CatalogQuery
from catalog.census import roll
from catalog.census.counting import Census, NotCovered
from catalog.census.keeping import census_for
from catalog.census.roll import Bits
from catalog.census.selection import Selection
from catalog.models import Game, Genre, Wish
from catalog.models.games import FIT_FOR_TOP, GameQuerySet, in_genre
from catalog.search.concordance import Concordance
from catalog.search.finder import Search, search
from crosshoc_site.foundation.accounts.models import User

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
    _personal: dict[str, list[int]] = field(default_factory=dict, init=False)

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
        if not self.query.q:
            return None
        volumes = self.census.volumes if self.overview.is_large and self.census else []
        concordance = Concordance(volumes, self._shows_adult) if volumes else None
        return search(self.query.q, self.listed, concordance)

    def _owned(self, name: str) -> Q:
        if name not in self._personal:
            self._personal[name] = list(mine.GAME_IDS[name](self.user)) if self.user else []
        return Q(pk__among=self._personal[name])

    def eligible(self, query: CatalogQuery) -> GameQuerySet:
        """What this list's filters leave, or a variation of them with the same search.

        For a top list, that is all that could be in it.
        """
        conditions = conditions_of(query, self.overview)
        if self.search:
            conditions.append(self.search.condition)
        if query.mine:
            conditions.append(self._owned(query.mine))
        return self.listed.filter(*conditions, *[FIT_FOR_TOP] * query.is_top)

    def bits_of(self, query: CatalogQuery) -> Bits | None:
        """The same as `eligible`, if the census can tell."""
        if not self.census or self.query.q:
            return None
        conditions = census_conditions_of(query, self.overview)
        if not self._shows_adult:
            conditions.append(Q(is_adult=False))
        if query.mine:
            conditions.append(self._owned(query.mine))
        if query.is_top:
            conditions.append(Q(is_fit_for_top=True))
        try:
            return self.census.matching(Q(*conditions))
        except NotCovered:
            return None

    def count(self, query: CatalogQuery) -> int:
        if (bits := self.bits_of(query)) is not None:
            return min(roll.count(bits), TOP_SIZE) if query.is_top else roll.count(bits)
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
        if self._is_by_date_wished:
            wishes = Wish.objects.filter(user=self.user, game=OuterRef("pk"))
            return games.order_by(Subquery(wishes.values("created_at")).desc(), "-id").for_cards()
        return games.order_by(*order_of(query)).for_cards()

    @property
    def _is_by_date_wished(self) -> bool:
        return (self.query.mine, self.query.sort) == ("wishlist", "date-added") and bool(self.user)

    @cached_property
    def selection(self) -> Selection | None:
        """The same as `games`, if the census can tell."""
        census, order, bits = self.census, order_of(self.query), self.bits_of(self.query)
        if census is None or bits is None or order not in census.rankings:
            return None
        if self._is_by_date_wished:
            return None
        found = Selection(census, bits, order)
        return found.best(TOP_SIZE, BEST_RATED) if self.query.is_top else found

    def page(self, size: int) -> Page:
        total, start = self.count(self.query), (self.query.page - 1) * size
        found = self._games_from(start, min(size, total - start)) if start < total else []
        return Page(found, total, self.query.page, math.ceil(total / size))

    def _games_from(self, start: int, size: int) -> list[Game]:
        query = self.query
        if self.selection:
            following = self.selection.after(query.after, size) if query.after else None
            return paging.with_ids(following or self.selection.at(start, size))
        if self._is_by_date_wished:
            return list(self.games[start : start + size])
        if not (self.search and query.sort == "relevance"):
            after = paging.after(self.games, query.after, size) if query.after else None
            return after or paging.at(self.games, start, size)
        if query.is_plain_search and len(ids := self.search.best_ids[start : start + size]) == size:
            return paging.with_ids(ids)
        return list(self.games[start : start + size])

    def shelves(self, size: int) -> list[tuple[Genre, list[Game]]]:
        chosen = self.overview.genre_ids(self.query.genre)
        genres = [g for g, _ in self.overview.counted_genres if g.pk in chosen or not chosen]
        if selection := self.selection:
            filled = paging.with_each([selection.where(in_genre(g.pk)).at(0, size) for g in genres])
        else:
            filled = [list(self.games.filter(in_genre(genre.pk))[:size]) for genre in genres]
        return [(genre, found) for genre, found in zip(genres, filled, strict=True) if found]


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
