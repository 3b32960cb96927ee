"""Turn-based play: one shared board, and a score and a multiplier for each player."""

from dataclasses import dataclass, replace

from neocrush.engine import chance
from neocrush.engine.player import Outcome, Player, Setup, Swap, begin, play

TURNS_EACH = 10
TURN_MS = 20_000
TIMEOUTS_TO_FORFEIT = 3


@dataclass(frozen=True, slots=True)
class Turns:
    """The player at `current` holds the shared board; the others' copies are stale."""

    players: tuple[Player, ...]
    current: int
    turns_left: tuple[int, ...]
    timeouts: tuple[int, ...]
    ends_ms: int = TURN_MS
    extra_move_earned: bool = False
    # The time of the last thing that happened. The next must come later, so that times order them.
    now_ms: int = 0

    def has_forfeited(self, seat: int) -> bool:
        return self.timeouts[seat] >= TIMEOUTS_TO_FORFEIT

    @property
    def mover(self) -> Player:
        return self.players[self.current]

    @property
    def is_over(self) -> bool:
        remaining = [seat for seat in range(len(self.players)) if not self.has_forfeited(seat)]
        return len(remaining) < 2 or not any(self.turns_left[seat] for seat in remaining)


def begin_turns(seed: str, player_count: int) -> Turns:
    return Turns(
        players=(begin(Setup(seed, timed=False)),) * player_count,
        current=chance.Stream(seed, "first turn").below(player_count),
        turns_left=(TURNS_EACH,) * player_count,
        timeouts=(0,) * player_count,
    )


def play_turn(turns: Turns, swap: Swap) -> tuple[Turns, Outcome]:
    """Apply the current player's swap. A miss uses up nothing."""
    outcome = play(turns.mover, swap)
    players = list(turns.players)
    players[turns.current] = outcome.player
    turns = replace(turns, players=tuple(players), now_ms=swap.at_ms)
    if not outcome.legal:
        return turns, outcome
    turns = replace(turns, timeouts=_with(turns.timeouts, turns.current, 0))
    if not turns.extra_move_earned and any(step.forged for step in outcome.steps):
        return replace(turns, extra_move_earned=True), outcome
    return _pass(turns, swap.at_ms), outcome


def time_out(turns: Turns) -> Turns:
    """Pass a turn that has run out. Leaving only an extra move unused is no lapse."""
    if not turns.extra_move_earned:
        lapses = turns.timeouts[turns.current] + 1
        turns = replace(turns, timeouts=_with(turns.timeouts, turns.current, lapses))
    return _pass(turns, turns.ends_ms)


def run_clock(turns: Turns, until_ms: int) -> Turns:
    while not turns.is_over and turns.ends_ms <= until_ms:
        turns = time_out(turns)
    return turns


def leave(turns: Turns, seat: int, at_ms: int, *, forfeits: bool) -> Turns:
    """Without a forfeit the score stands, and the others take their turns to the end."""
    timeouts = _with(turns.timeouts, seat, TIMEOUTS_TO_FORFEIT) if forfeits else turns.timeouts
    turns = replace(turns, timeouts=timeouts, turns_left=_with(turns.turns_left, seat, 0))
    return _pass(turns, at_ms) if seat == turns.current else replace(turns, now_ms=at_ms)


def _pass(turns: Turns, at_ms: int) -> Turns:
    count, table = len(turns.players), turns.mover
    turns_left = _with(turns.turns_left, turns.current, max(turns.turns_left[turns.current] - 1, 0))
    following = ((turns.current + step) % count for step in range(1, count + 1))
    waiting = (seat for seat in following if turns_left[seat] and not turns.has_forfeited(seat))
    next_seat = next(waiting, turns.current)
    players = list(turns.players)
    players[next_seat] = players[next_seat]._replace(
        board=table.board,
        refills_drawn=table.refills_drawn,
        shuffles_drawn=table.shuffles_drawn,
    )
    return Turns(
        tuple(players), next_seat, turns_left, turns.timeouts, at_ms + TURN_MS, now_ms=at_ms
    )


def _with(values: tuple[int, ...], seat: int, value: int) -> tuple[int, ...]:
    return (*values[:seat], value, *values[seat + 1 :])
