"""One player's game as an immutable value: the board, the score and the bonuses over time.

Times are milliseconds of play since the game began, which the caller passes in.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from neocrush.engine import chance
from neocrush.engine.board import MULTIPLIER, SIZE, TIME, Board, Cell, Gem, power_of
from neocrush.engine.cascade import MAX_STEPS, Step, resolve_swap
from neocrush.engine.runs import has_legal_swap

RULES_VERSION = 1

STREAK_WINDOW_MS = 3_000
MAX_STREAK = 10
DOUBLED_MOVES = 3
TIME_GEM_MS = 5_000
MAX_EXTRA_MS = 30_000
SWAP_INTERVAL_MS = 250
SWAP_BURST = 8


@dataclass(frozen=True, slots=True)
class Setup:
    """All that a game's course depends on, besides its swaps."""

    seed: str
    timed: bool = True
    rules_version: int = RULES_VERSION

    def __post_init__(self) -> None:
        if self.rules_version != RULES_VERSION:
            raise ValueError(f"This release does not know rules version {self.rules_version}.")


class Swap(NamedTuple):
    source: Cell
    target: Cell
    at_ms: int


@dataclass(frozen=True, slots=True)
class Player:
    setup: Setup
    board: Board
    seq: int = 0
    score: int = 0
    legal_moves: int = 0
    gems_matched: int = 0
    combos_created: int = 0
    power_ups_used: int = 0
    streak: int = 0
    doubled_moves: int = 0
    extra_ms: int = 0
    last_swap_ms: int = 0
    last_legal_ms: int | None = None
    # When the swaps so far would have been over, had they been made at the steady pace.
    paced_until_ms: int = 0
    refills_drawn: tuple[int, ...] = (0,) * SIZE
    shuffles_drawn: int = 0

    def is_too_fast(self, at_ms: int) -> bool:
        return self.paced_until_ms - at_ms > SWAP_INTERVAL_MS * (SWAP_BURST - 1)


@dataclass(frozen=True, slots=True)
class Outcome:
    player: Player
    steps: list[Step]
    bonus: int = 0
    reshuffled: bool = False

    @property
    def legal(self) -> bool:
        return bool(self.steps)


def begin(setup: Setup) -> Player:
    return Player(setup, chance.deal(chance.Stream(setup.seed, "deal")))


def replay(player: Player, swaps: Iterable[Swap]) -> Player:
    for swap in swaps:
        player = play(player, swap).player
    return player


def play(player: Player, swap: Swap) -> Outcome:
    """Apply a swap of two neighbouring cells, whether it is legal or a miss."""
    player = replace(
        player,
        seq=player.seq + 1,
        last_swap_ms=swap.at_ms,
        paced_until_ms=max(player.paced_until_ms, swap.at_ms) + SWAP_INTERVAL_MS,
    )
    steps, player = _resolve(player, swap)
    if not steps:
        return Outcome(replace(player, streak=0), steps)
    streak = _next_streak(player, swap.at_ms)
    points = sum(step.points for step in steps)
    bonus = points * streak // 20
    player = replace(player, score=player.score + points + bonus, streak=streak)
    player = _count(player, steps, swap.at_ms)
    stuck = len(steps) == MAX_STEPS or not has_legal_swap(player.board)
    return Outcome(_reshuffle(player) if stuck else player, steps, bonus, reshuffled=stuck)


def _resolve(player: Player, swap: Swap) -> tuple[list[Step], Player]:
    streams = [
        chance.Stream(player.setup.seed, f"column{column}", drawn)
        for column, drawn in enumerate(player.refills_drawn)
    ]

    def refill(column: int) -> Gem:
        return chance.draw_gem(streams[column], timed=player.setup.timed)

    steps, board = resolve_swap(
        player.board, swap.source, swap.target, refill, doubled=player.doubled_moves > 0
    )
    return steps, replace(player, board=board, refills_drawn=tuple(s.drawn for s in streams))


def _next_streak(player: Player, at_ms: int) -> int:
    if not player.setup.timed or player.last_legal_ms is None:
        return 0
    if at_ms - player.last_legal_ms <= STREAK_WINDOW_MS:
        return min(player.streak + 1, MAX_STREAK)
    return player.streak // 2


def _count(player: Player, steps: list[Step], at_ms: int) -> Player:
    fired = [power_of(gem) for step in steps for gem in step.fired.values()]
    return replace(
        player,
        legal_moves=player.legal_moves + 1,
        last_legal_ms=at_ms,
        gems_matched=player.gems_matched + sum(len(step.cleared) for step in steps),
        combos_created=player.combos_created + (len(steps) >= 2),
        power_ups_used=player.power_ups_used + len(fired),
        doubled_moves=DOUBLED_MOVES if MULTIPLIER in fired else max(player.doubled_moves - 1, 0),
        extra_ms=min(player.extra_ms + TIME_GEM_MS * fired.count(TIME), MAX_EXTRA_MS),
    )


def _reshuffle(player: Player) -> Player:
    stream = chance.Stream(player.setup.seed, "shuffle", player.shuffles_drawn)
    board = chance.reshuffle(player.board, stream)
    return replace(player, board=board, shuffles_drawn=stream.drawn)
