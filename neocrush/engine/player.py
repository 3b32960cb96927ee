"""One player's game as an immutable value: the board, the score and the bonuses over time.

Times are milliseconds of play since the game began, which the caller passes in.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from neocrush.engine import bosses, chance
from neocrush.engine.board import MULTIPLIER, SIZE, TIME, Board, Cell, power_of
from neocrush.engine.cascade import MAX_STEPS, Step, resolve_swap
from neocrush.engine.drills import deal_pattern
from neocrush.engine.goals import Goal
from neocrush.engine.runs import has_legal_swap, synergy_of
from neocrush.engine.terms import PLAIN, Terms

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
    terms: Terms = PLAIN

    def __post_init__(self) -> None:
        if self.rules_version != RULES_VERSION:
            raise ValueError(f"This release does not know rules version {self.rules_version}.")


class Swap(NamedTuple):
    source: Cell
    target: Cell
    at_ms: int


class Player(NamedTuple):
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
    # How far the goal has come, in its own unit.
    tally: int = 0
    fight: bosses.Fight | None = None

    @property
    def added_ms(self) -> int:
        """What time gems have put on the clock, less what a boss has taken off it."""
        return self.extra_ms - (self.fight.stolen_ms if self.fight else 0)

    @property
    def ending(self) -> Literal["goal", "moves", ""]:
        """Why the terms allow no more swaps, if they do not."""
        terms = self.setup.terms
        if terms.is_met(self.tally) and not terms.plays_on:
            return "goal"
        return "moves" if terms.moves_left(self.legal_moves) == 0 else ""

    def objection(self, source: Cell, target: Cell) -> str:
        """Why the terms forbid a swap, if they do. Such a swap is an error, and no miss."""
        terms = self.setup.terms
        if self.fight and {source, target}.intersection(self.fight.locked):
            return "A locked gem cannot move. Clear it to break the lock."
        if terms.guided and {source, target} != set(terms.solution[self.legal_moves]):
            return "Not that one. Try the swap that is marked."
        return ""

    def is_too_fast(self, at_ms: int) -> bool:
        return self.paced_until_ms - at_ms > SWAP_INTERVAL_MS * (SWAP_BURST - 1)


class Outcome(NamedTuple):
    player: Player
    steps: list[Step]
    bonus: int = 0
    reshuffled: bool = False
    synergy: str = ""

    @property
    def legal(self) -> bool:
        return bool(self.steps)


def begin(setup: Setup) -> Player:
    terms, stream = setup.terms, chance.Stream(setup.seed, "deal")
    board = deal_pattern(terms.drill, stream) if terms.drill else terms.board or chance.deal(stream)
    fight = bosses.begin_fight(terms.boss, setup.seed) if terms.boss else None
    return Player(setup, board, fight=fight)


def replay(player: Player, swaps: Iterable[Swap]) -> Player:
    for swap in swaps:
        player = play(player, swap).player
    return player


def play(player: Player, swap: Swap) -> Outcome:
    """Apply a swap of two neighbouring cells, whether it is legal or a miss."""
    setup, board, (source, target, at_ms) = player.setup, player.board, swap
    refills = chance.Refills(setup.seed, player.refills_drawn, timed=setup.timed)
    steps, after = resolve_swap(
        board, source, target, refills.draw, doubled=player.doubled_moves > 0
    )
    if not steps:
        paced = _paced_until(player, at_ms)
        missed = player._replace(
            seq=player.seq + 1, last_swap_ms=at_ms, paced_until_ms=paced, streak=0
        )
        return Outcome(missed, steps)
    moved, bonus = _after_move(player, steps, after, tuple(refills.drawn), at_ms)
    synergy = synergy_of(board[source], board[target])
    if goal := setup.terms.goal:
        moved = _pursue(goal, moved, steps, synergy, moved.score - player.score)
    moved, reshuffled = _keep_playable(moved, steps)
    return Outcome(moved, steps, bonus, reshuffled, synergy)


def _after_move(
    player: Player, steps: list[Step], board: Board, refills_drawn: tuple[int, ...], at_ms: int
) -> tuple[Player, int]:
    """With the move's bonus."""
    points, gems, fired, streak = 0, 0, "", _next_streak(player, at_ms)
    for step in steps:
        points += step.points
        gems += len(step.cleared)
        for gem in step.fired.values():
            fired += power_of(gem)
    bonus, extra_ms = points * streak // 20, player.extra_ms
    if TIME in fired:
        extra_ms = min(extra_ms + TIME_GEM_MS * fired.count(TIME), MAX_EXTRA_MS)
    moved = Player(
        player.setup,
        board,
        seq=player.seq + 1,
        score=player.score + points + bonus,
        legal_moves=player.legal_moves + 1,
        gems_matched=player.gems_matched + gems,
        combos_created=player.combos_created + (len(steps) >= 2),
        power_ups_used=player.power_ups_used + len(fired),
        streak=streak,
        doubled_moves=DOUBLED_MOVES if MULTIPLIER in fired else max(player.doubled_moves - 1, 0),
        extra_ms=extra_ms,
        last_swap_ms=at_ms,
        last_legal_ms=at_ms,
        paced_until_ms=_paced_until(player, at_ms),
        refills_drawn=refills_drawn,
        shuffles_drawn=player.shuffles_drawn,
        tally=player.tally,
        fight=player.fight,
    )
    return moved, bonus


def _paced_until(player: Player, at_ms: int) -> int:
    return max(player.paced_until_ms, at_ms) + SWAP_INTERVAL_MS


def _next_streak(player: Player, at_ms: int) -> int:
    if not player.setup.timed or player.last_legal_ms is None:
        return 0
    if at_ms - player.last_legal_ms <= STREAK_WINDOW_MS:
        return min(player.streak + 1, MAX_STREAK)
    return player.streak // 2


def _pursue(goal: Goal, player: Player, steps: list[Step], synergy: str, points: int) -> Player:
    boss = player.setup.terms.boss
    if not (boss and player.fight):
        return player._replace(tally=goal.tally_after(player.tally, steps, synergy, points))
    tally = player.tally + bosses.damage(player.fight, steps)
    fight = bosses.react(
        boss, player.fight, steps, hurt=tally / goal.target, seed=player.setup.seed
    )
    return player._replace(tally=tally, fight=fight)


def _keep_playable(player: Player, steps: list[Step]) -> tuple[Player, bool]:
    """Return the player with a board that has a move, and whether that is a new board."""
    drill = player.setup.terms.drill
    renew = bool(drill) or len(steps) == MAX_STEPS or not has_legal_swap(player.board)
    if renew:
        stream = chance.Stream(player.setup.seed, "shuffle", player.shuffles_drawn)
        board = deal_pattern(drill, stream) if drill else chance.reshuffle(player.board, stream)
        player = player._replace(board=board, shuffles_drawn=stream.drawn)
    if player.fight:
        fight = bosses.unjammed(player.fight, player.board, reshuffled=renew)
        player = player._replace(fight=fight)
    return player, renew
