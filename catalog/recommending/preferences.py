"""A member's wishes, leases and ratings, as weighted input for recommendations."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

# A 6 out of 10 says nothing either way, and a 10 says more than a lease does.
INDIFFERENT_RATING = 6


@dataclass(frozen=True)
class Preference:
    game_id: int
    # Below zero for a dislike.
    weight: float
    # Completes "Because you …", with {} for the title.
    reason: str
    at: datetime

    @classmethod
    def from_wish(cls, game_id: int, at: datetime) -> Self:
        return cls(game_id, 2, "wished for {}", at)

    @classmethod
    def from_lease(cls, game_id: int, at: datetime) -> Self:
        return cls(game_id, 3, "leased {}", at)

    @classmethod
    def from_rating(cls, game_id: int, rating: int, at: datetime) -> Self:
        return cls(game_id, rating - INDIFFERENT_RATING, f"gave {{}} {rating} out of 10", at)
