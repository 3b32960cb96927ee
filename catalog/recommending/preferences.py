"""What members have shown that they like. A feature that knows more joins in `ready()`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from crosshoc_site.foundation.accounts.models import User


@dataclass(frozen=True)
class Taste:
    game_id: int
    # Below zero for a dislike.
    weight: float
    # Completes "Because you …", with {} for the title.
    deed: str
    at: datetime


def _wishes(user: User) -> Iterable[Taste]:
    wishes = user.wishes.values_list("game_id", "created_at")
    return (Taste(game_id, 2, "wished for {}", at) for game_id, at in wishes)


TASTES: list[Callable[[User], Iterable[Taste]]] = [_wishes]
# For a game, how many of its players also have each other game.
ALSO_LEASED: list[Callable[[int], Mapping[int, int]]] = []
