"""The puzzles, bosses, lessons and guide that ship with the game."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from pydantic import ConfigDict, ValidationError

from crosshoc_site.foundation.web.refusals import WrongState
from crosshoc_site.foundation.web.schemas import Input
from neocrush.engine import levels
from neocrush.engine import player as engine
from neocrush.engine.board import BadSwap, Pair, swap_cells
from neocrush.engine.bosses import Boss
from neocrush.engine.chance import seed_hash
from neocrush.engine.player import Setup
from neocrush.engine.terms import Terms
from neocrush.solo.schemas import GoalIn

FILES = {"puzzle": "puzzles", "boss": "bosses", "lesson": "lessons", "guide": "guide"}


@dataclass(frozen=True)
class Challenge:
    mode: str
    id: str
    title: str
    group: str
    summary: str
    tips: list[str]
    emblem: list[str]
    terms: Terms
    time_limit: int | None

    @property
    def key(self) -> str:
        return f"{self.mode}:{self.id}"

    @property
    def seed(self) -> str:
        """A set board has the same refills at every try. A dealt one gets a secret seed."""
        return seed_hash(self.key) if self.terms.board else ""

    @property
    def setup(self) -> Setup:
        return Setup(self.seed, timed=self.time_limit is not None, terms=self.terms)

    @property
    def portrait(self) -> str:
        return f"img/bosses/{self.id}.svg"


class _WrittenChallenge(Input):
    model_config = ConfigDict(strict=False, extra="forbid")

    id: str
    title: str
    group: str = ""
    summary: str = ""
    tips: list[str] = []
    emblem: list[str] = []
    board: list[str] | None = None
    goal: GoalIn
    move_limit: int | None = None
    time_limit: int | None = None
    solution: list[tuple[tuple[int, int], tuple[int, int]]] = []
    guided: bool = False
    boss: Boss | None = None
    drill: str = ""


def read_challenge(mode: str, written: dict[str, Any]) -> Challenge:
    try:
        entry = _WrittenChallenge.model_validate(written)
        texts = entry.title, entry.group, entry.summary, entry.tips, entry.emblem
        challenge = Challenge(mode, entry.id, *texts, _terms(entry), entry.time_limit)
        if entry.board is not None:
            levels.check_goal(entry.goal.read(), timed=challenge.setup.timed)
            levels.check_solution(challenge.setup)
    except (levels.BadLevel, BadSwap, ValidationError) as error:
        raise ImproperlyConfigured(f"The {mode} {written.get('id')} is refused: {error}") from error
    return challenge


def _terms(entry: _WrittenChallenge) -> Terms:
    timed = entry.time_limit is not None
    return Terms(
        board=None if entry.board is None else levels.read_board(entry.board, timed=timed),
        goal=entry.goal.read(),
        move_limit=entry.move_limit,
        plays_on=bool(entry.drill),
        boss=entry.boss,
        drill=entry.drill,
        solution=tuple(swap_cells(*swap) for swap in entry.solution),
        guided=entry.guided,
    )


@cache
def challenges(mode: str) -> dict[str, Challenge]:
    """By id, in the order in which they are meant to be played."""
    path = settings.ASSETS_DIR / "fixtures" / "neocrush" / f"{FILES[mode]}.toml"
    entries = tomllib.loads(path.read_text(encoding="utf-8"))["challenge"]
    return {entry["id"]: read_challenge(mode, entry) for entry in entries}


def by_key(key: str) -> Challenge | None:
    mode, _, challenge_id = key.partition(":")
    return challenges(mode).get(challenge_id) if mode in FILES else None


def following(challenge: Challenge) -> Challenge | None:
    ordered = list(challenges(challenge.mode).values())
    return next(iter(ordered[ordered.index(challenge) + 1 :]), None)


def play_example(example: Challenge, swaps: Sequence[Pair]) -> engine.Outcome:
    """Play swaps on a board of the guide, without storing them. Return what the last does."""
    outcome = engine.Outcome(engine.begin(example.setup), steps=[])
    for swap in swaps:
        if outcome.player.ending:
            raise WrongState("This example is over. Start it again.", code="not_playing")
        outcome = engine.play(outcome.player, engine.Swap(*swap, at_ms=0))
    return outcome
