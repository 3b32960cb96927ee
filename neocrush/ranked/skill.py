"""Ratings by OpenSkill, and who is a fair match for whom. Nothing here touches the database."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

STARTING_RATING = 1000
POINTS_A_MU = 40
PROVISIONAL_GAMES = 10
FIRST_WINDOW, WIDENS_A_SECOND = 100, 25

_MODEL = PlackettLuce()


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        """From mu alone. With sigma in it, as is usual, a loser's rating could rise."""
        return max(round(STARTING_RATING + POINTS_A_MU * (self.mu - _MODEL.mu)), 0)


def after_game(skills: Sequence[Skill], ranks: Sequence[int]) -> list[Skill]:
    sides = _MODEL.rate([[_MODEL.rating(*skill)] for skill in skills], ranks=list(ranks))
    return [Skill(player.mu, player.sigma) for [player] in sides]


class Seeker(NamedTuple):
    user_id: int
    rating: int
    waited: float

    @property
    def window(self) -> float:
        return FIRST_WINDOW + WIDENS_A_SECOND * self.waited


def pair_up(
    seekers: Sequence[Seeker], apart: Collection[frozenset[int]] = ()
) -> Iterator[tuple[Seeker, Seeker]]:
    """Whoever has waited longest gets the nearest rating that lies within both their windows."""
    waiting = sorted(seekers, key=lambda seeker: seeker.waited)
    while waiting:
        first = waiting.pop()
        fair = [
            (gap, other)
            for other in waiting
            if (gap := abs(first.rating - other.rating)) <= other.window
            and frozenset([first.user_id, other.user_id]) not in apart
        ]
        if fair:
            waiting.remove(nearest := min(fair)[1])
            yield first, nearest
