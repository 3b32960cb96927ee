"""What the catalog's pages need to know about leases.

The catalog cannot import `deck`, so that app's middleware puts the answers on `request.deck`.
"""

from collections.abc import Collection, Sequence
from typing import Any, Protocol

from catalog.models import Game


class Offer(Protocol):
    @property
    def platform(self) -> str: ...

    @property
    def available(self) -> int | None:
        """None if any number can lease it."""


class Deck(Protocol):
    @property
    def game_ids(self) -> Collection[int]:
        """The games that the reader can play now."""

    @property
    def needs_own_access(self) -> bool:
        """Whether a game with no stock, link or instructions cannot be leased on this site."""

    def offers_of(self, game: Game) -> Sequence[Offer]: ...


def deck_of(request: Any) -> Deck:
    deck: Deck = request.deck
    return deck
