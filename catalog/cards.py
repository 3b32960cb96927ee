"""Games as pages show them, with their genres and covers looked up."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.http import HttpRequest
from django.utils import timezone

from catalog.browse import mine, periods
from catalog.browse.overview import overview_for
from catalog.covers import Cover, cover_of
from catalog.models import Game, Genre, Status
from catalog.recommending.similar import Recommendation
from crosshoc_site.accounts.authentication import member_or_none


@dataclass(frozen=True)
class Card:
    game: Game
    url: str
    genres: list[Genre]
    cover: Cover
    is_in_deck: bool
    reason: str = ""

    @property
    def flag(self) -> str:
        if self.game.is_upcoming:
            return f"Coming {self.game.release_text}"
        if self.game.badge:
            return self.game.get_badge_display()
        return "New" if periods.is_new(self.game, timezone.localdate()) else ""

    @property
    def can_be_leased(self) -> bool:
        return self.game.status == Status.PUBLISHED and not self.game.is_upcoming


class CardMaker:
    """Makes any number of cards for one request, without a query for each."""

    def __init__(self, request: HttpRequest) -> None:
        self._overview = overview_for(request)
        user = member_or_none(request)
        self._deck = set(mine.GAME_IDS["deck"](user)) if user else set()

    def card(self, game: Game, reason: str = "") -> Card:
        genres = self._overview.genres_of(game)
        cover = cover_of(game, genres)
        return Card(game, game.get_absolute_url(), genres, cover, game.pk in self._deck, reason)

    def cards(self, games: Iterable[Game]) -> list[Card]:
        return [self.card(game) for game in games]

    def recommended(self, recommendations: Iterable[Recommendation]) -> list[Card]:
        return [self.card(each.game, each.reason) for each in recommendations]
