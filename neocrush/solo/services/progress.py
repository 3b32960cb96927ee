"""A player's stars and best scores at puzzles, bosses, lessons and levels."""

from dataclasses import dataclass

from django.db.models.functions import Greatest

from crosshoc_site.foundation.accounts.models import User
from neocrush.matches.choices import Ending, Mode, Status
from neocrush.matches.models import Match, Seat
from neocrush.solo import content
from neocrush.solo.models import Attempt, Progress
from neocrush.solo.services import levels

MAX_STARS = 3
# For two stars and for three.
BOSS_SECONDS = (100, 75)


def stars_for(game: Match, seat: Seat) -> int:
    terms = game.terms
    if not (terms.goal and terms.is_met(seat.tally)) or seat.ending == Ending.RESIGNED:
        return 0
    if game.mode == Mode.PUZZLE:
        stars = max(MAX_STARS - max(seat.legal_moves - len(terms.solution), 0), 1)
        return min(stars, MAX_STARS - 1) if game.hints else stars
    if terms.drill:
        return min(2 * seat.tally // terms.goal.target - 1, MAX_STARS)
    if terms.boss and seat.ends_at:
        return 1 + sum(game.play_ms(seat.ends_at) <= 1000 * limit for limit in BOSS_SECONDS)
    return MAX_STARS


def count_game(game: Match) -> None:
    if not (game.is_solo and (attempt := Attempt.objects.filter(game=game).first())):
        return
    seat = game.seats.all()[0]
    if game.mode == Mode.LEVEL and not levels.count_play(int(attempt.challenge_id), game, seat):
        return
    _keep_result(game, attempt.key)


def uncount_game(game: Match) -> None:
    """For a game that has been voided. The next best takes its place."""
    if not (game.is_solo and (attempt := Attempt.objects.filter(game=game).first())):
        return
    user_id = game.seats.all()[0].user_id
    if Progress.objects.filter(user=user_id, key=attempt.key).delete()[0]:
        tries = Match.objects.filter(attempt__key=attempt.key, seats__user=user_id)
        for other in tries.filter(status=Status.COMPLETED).with_seats():
            if (other.terms, other.time_limit) == (game.terms, game.time_limit):
                _keep_result(other, attempt.key)


def _keep_result(game: Match, key: str) -> None:
    seat = game.seats.all()[0]
    if seat.user_id and seat.ending != Ending.RESIGNED:
        result = Progress(stars=stars_for(game, seat), score=seat.score, tally=seat.tally)
        keep_best(seat.user_id, key, result)


def keep_best(user_id: int, key: str, result: Progress) -> None:
    Progress.objects.bulk_create([Progress(user_id=user_id, key=key)], ignore_conflicts=True)
    best = {name: Greatest(name, getattr(result, name)) for name in ("stars", "score", "tally")}
    Progress.objects.filter(user_id=user_id, key=key).update(**best)


@dataclass(frozen=True)
class Stage:
    challenge: content.Challenge
    best: Progress


@dataclass(frozen=True)
class Course:
    """One mode's challenges, with a player's best at each."""

    stages: list[Stage]

    @property
    def done(self) -> int:
        return sum(bool(stage.best.stars) for stage in self.stages)

    @property
    def stars(self) -> int:
        return sum(stage.best.stars for stage in self.stages)

    @property
    def max_stars(self) -> int:
        return MAX_STARS * len(self.stages)

    @property
    def next(self) -> content.Challenge:
        """The first that is not done, or else the first with a star to spare."""
        return min(
            self.stages, key=lambda s: (s.best.stars > 0, s.best.stars == MAX_STARS)
        ).challenge


def courses_of(user: User | None) -> dict[str, Course]:
    rows = user.progress.exclude(key__startswith="level:") if user else []
    best = {row.key: row for row in rows}

    def course(mode: str) -> Course:
        listed = content.challenges(mode).values()
        return Course([Stage(each, best.get(each.key) or Progress()) for each in listed])

    return {mode: course(mode) for mode in (Mode.PUZZLE, Mode.BOSS, Mode.LESSON)}
