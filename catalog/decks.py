"""What the catalog's pages need to know about leases.

The catalog cannot import `deck`, so that app's middleware puts the answers on `request.deck`.
"""

from collections.abc import Collection, Mapping
from typing import Any, Protocol


class Deck(Protocol):
    @property
    def game_ids(self) -> Collection[int]:
        """The games that the reader can play now."""

    @property
    def has_default_access(self) -> bool:
        """Whether the site can give access to a game that has no link or instructions."""

    def leased_with(self, game_id: int) -> Mapping[int, int]:
        """For other games, how many of this game's lessees have leased them too."""


def deck_of(request: Any) -> Deck:
    deck: Deck = request.deck
    return deck
