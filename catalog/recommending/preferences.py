"""A member's wishes, leases and ratings, as weighted input for recommendations."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

# A 6 out of 10 says nothing either way, a 9 as much as a lease does, and a 10 more.
INDIFFERENT_RATING, RATING_OF_A_LEASE = 6, 9


@dataclass(frozen=True)
class Preference:
    game_id: int
    # A lease is 1. It is below zero for a dislike, and zero only leaves the game out.
    weight: float
    # Completes "Because you …", with {} for the title.
    reason: str
    at: datetime

    @classmethod
    def from_wish(cls, game_id: int, at: datetime) -> Self:
        return cls(game_id, 2 / 3, "wished for {}", at)

    @classmethod
    def from_lease(cls, game_id: int, at: datetime) -> Self:
        return cls(game_id, 1, "leased {}", at)

    @classmethod
    def from_like(cls, game_id: int, at: datetime) -> Self:
        return cls(game_id, 1, "like {}", at)

    @classmethod
    def from_rating(cls, game_id: int, rating: int, at: datetime) -> Self:
        weight = (rating - INDIFFERENT_RATING) / (RATING_OF_A_LEASE - INDIFFERENT_RATING)
        return cls(game_id, weight, f"gave {{}} {rating} out of 10", at)

    @classmethod
    def from_dismissal(cls, game_id: int, at: datetime) -> Self:
        """Often they own the game already, so it says nothing against others like it."""
        return cls(game_id, 0, "", at)
