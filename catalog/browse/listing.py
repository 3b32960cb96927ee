"""The queries behind a list: its games in order, and their number."""

import math
from dataclasses import dataclass
from typing import Self

from django.db.models import OuterRef, Q, Subquery
from django.http import HttpRequest
from django.utils.functional import cached_property

from catalog.browse import conditions, paging
from catalog.browse.orders import BEST_RATED, MOST_POPULAR, SHUFFLED, order_of
from catalog.browse.overview import NOT_ADULT, TOP_SIZE, Overview, overview_for
from catalog.browse.query import EVERYTHING, CatalogQuery
from catalog.counting import Counted
from catalog.decks import Deck, deck_of
from catalog.editions.folding import folded_search, one_of_each
from catalog.lists.models import Collection, Entry
from catalog.models import Game, Genre, Wish
from catalog.models.fields import parse_keys
from catalog.models.querying import GameQuerySet
from catalog.search.about import with_described
from catalog.search.finder import Search, search
from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import NotFound

# One query for this many of a list's first games fills most genres' shelves.
READ_FOR_SHELVES = 300
NO_SUCH_LIST = "This list is private, or is no longer shared. If it is yours, open it from Lists."


@dataclass(frozen=True)
class Page:
    games: list[Game]
    total: int
    number: int
    count: int

    @property
    def cursor(self) -> int | None:
        """The next page's `after` parameter, which spares it an OFFSET."""
        return self.games[-1].pk if self.games and self.number < self.count else None


@dataclass
class Listing:
    """One list. A method that takes a query answers for other filters on the same search."""

    query: CatalogQuery
    overview: Overview
    user: User | None
    deck: Deck
    # From a caller that has the query's collection at hand, and knows that it may be shown.
    known_collection: Collection | None = None

    @classmethod
    def for_request(cls, request: HttpRequest, query: CatalogQuery) -> Self:
        return cls(query, overview_for(request), member_or_none(request), deck_of(request))

    @property
    def _shows_adult(self) -> bool:
        return self.query.adult and self.user is not None and self.user.shows_adult_games

    @cached_property
    def collection(self) -> Collection | None:
        if not (code := self.query.collection):
            return None
        found = self.known_collection or (
            Collection.objects.open_to(self.user).filter(code=code).first()
        )
        if not found:
            raise NotFound(NO_SUCH_LIST)
        return found

    @cached_property
    def listed(self) -> GameQuerySet:
        return Game.objects.listed(adult=self._shows_adult)

    @cached_property
    def search(self) -> Search | None:
        if not (words := self.query.q):
            return None
        found = with_described(search(words, self.listed), words, self.listed, self.overview)
        is_folded = found.total and self.query.is_folded
        return folded_search(found, words, self.listed) if is_folded else found

    def _searched_or_own(self, query: CatalogQuery) -> list[Q]:
        """The conditions of `q`, `mine` and `collection`, which `CountedGame` has no column for."""
        found = [self.search.condition] if self.search else []
        if query.collection and self.collection:
            found.append(Q(pk__in=self.collection.entries.values("game_id")))
        if query.mine == "wishlist" and self.user:
            found.append(Q(pk__in=self.user.wishes.values("game_id")))
        elif query.mine:
            found.append(Q(pk__among=self.deck.game_ids))
        return found

    def matching(self, query: CatalogQuery, *, within: str = "") -> GameQuerySet:
        """In no order. For a top list, these are all the games that could be in it."""
        filters = conditions.on_games(query, self.overview, self.deck)
        games = self.listed.filter(*filters, *self._searched_or_own(query))
        return one_of_each(games, within=within) if query.is_folded else games

    def counted(self, query: CatalogQuery) -> Counted:
        """The same games as `matching`, to be counted."""
        filters = conditions.on_counts(query, self.overview, self.deck)
        narrowed = self._searched_or_own(query)
        return Counted(
            self.overview.revision,
            Q(*filters) if self._shows_adult else Q(*filters) & NOT_ADULT,
            among=Game.objects.filter(*narrowed) if narrowed else None,
            is_folded=query.is_folded,
        )

    def count(self, query: CatalogQuery) -> int:
        if self.search and self.search.total and self.query.is_folded and query.is_plain_search:
            return self.search.total
        if query.is_top:
            return self.matching(query).order_by(*BEST_RATED)[:TOP_SIZE].count()
        if query.genre and query.without("genre", "match", "exclude", "sort") == EVERYTHING:
            return self.overview.count_in_genres(query.genre, query.match, query.exclude)
        return self.counted(query).total()

    @cached_property
    def games(self) -> GameQuerySet:
        query, games = self.query, self.matching(self.query)
        if query.is_top:
            games = Game.objects.filter(pk__in=games.order_by(*BEST_RATED)[:TOP_SIZE].values("pk"))
        if query.sort == "relevance" and self.search:
            return games.order_by(*self.search.order).for_cards()
        if self._is_by_date_wished:
            wishes = Wish.objects.filter(user=self.user, game=OuterRef("pk"))
            return games.order_by(Subquery(wishes.values("created_at")).desc(), "-id").for_cards()
        if self._is_as_picked:
            entry = Entry.objects.filter(collection=self.collection, game=OuterRef("pk"))
            places = [Subquery(entry.values(name)) for name in ("position", "id")]
            return games.order_by(*places).for_cards()
        return games.order_by(*order_of(query)).for_cards()

    @property
    def _is_by_date_wished(self) -> bool:
        return (self.query.mine, self.query.sort) == ("wishlist", "date-added") and bool(self.user)

    @property
    def _is_as_picked(self) -> bool:
        return bool(self.query.collection) and order_of(self.query) == SHUFFLED

    def page(self, size: int) -> Page:
        total, start = self.count(self.query), (self.query.page - 1) * size
        found = self._games_from(start, min(size, total - start)) if start < total else []
        return Page(found, total, self.query.page, math.ceil(total / size))

    def _games_from(self, start: int, size: int) -> list[Game]:
        query = self.query
        if self._is_by_date_wished or self._is_as_picked:
            return list(self.games[start : start + size])
        if not (self.search and query.sort == "relevance"):
            after = paging.after(self.games, query.after, size) if query.after else None
            return after or paging.at(self.games, start, size)
        if query.is_plain_search and len(ids := self.search.best_ids[start : start + size]) == size:
            return paging.with_ids(ids)
        return list(self.games[start : start + size])

    def shelves(self, size: int) -> list[tuple[Genre, list[Game]]]:
        """The list's first games in each genre."""
        chosen = self.overview.genre_ids(self.query.genre)
        genres = [g for g, _ in self.overview.counted_genres if g.pk in chosen or not chosen]
        rows = self.games.values_list("pk", "genre_keys")
        first = [(pk, parse_keys(keys)) for pk, keys in rows[:READ_FOR_SHELVES]]

        def ids_in(genre: Genre) -> list[int]:
            ids = [pk for pk, genre_ids in first if genre.pk in genre_ids][:size]
            if len(ids) == size or len(first) < READ_FOR_SHELVES:
                return ids
            return list(self.games.in_any_genre([genre.pk]).values_list("pk", flat=True)[:size])

        filled = paging.with_each([ids_in(genre) for genre in genres])
        return [(genre, games) for genre, games in zip(genres, filled, strict=True) if games]


def featured_games(count: int = 4) -> list[Game]:
    """Staff's picks, made up with the most popular games."""
    games = Game.objects.listed()
    picked = games.filter(featured_position__isnull=False).order_by("featured_position", "id")
    picks = list(picked[:count])
    if missing := count - len(picks):
        picks += games.filter(featured_position=None, parent=None).order_by(*MOST_POPULAR)[:missing]
    return picks
