"""A whole duel, played swap by swap and noted as it goes: for replays, lessons and simulations."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from neocrush.engine import duel as rules
from neocrush.engine import player as engine
from neocrush.engine.board import Board, Pair
from neocrush.engine.duel import Duel, Stance, Strike


class Blow(NamedTuple):
    """A swap, with all that it met and did."""

    before: engine.Player
    stance: Stance
    swap: engine.Swap
    outcome: engine.Outcome
    strike: Strike


class Event(NamedTuple):
    """A player's swap, or else a landing on their board, and how things stood after it."""

    place: int
    duel: Duel
    players: tuple[engine.Player, ...]
    blow: Blow | None = None


class Duellist(NamedTuple):
    choose: Callable[[Board, Stance], Pair]
    pause_ms: Callable[[int], int]
    """From the number of steps of the last move."""


class Bout:
    def __init__(self, seed: str, duel: Duel) -> None:
        self.duel = duel
        self.players = [engine.begin(rules.setup_for(seed, place)) for place in (0, 1)]
        self.events = [Event(0, duel, tuple(self.players))]
        """The first is the start."""

    def run_clock(self, until_ms: int) -> None:
        for landing in rules.landings(self.duel, [each.board for each in self.players], until_ms):
            self.duel = landing.duel
            self.events.append(Event(landing.place, self.duel, tuple(self.players)))

    def play(self, place: int, swap: engine.Swap) -> Blow | None:
        """Nothing, if the swap is one that the rules do not allow."""
        if swap.at_ms <= self.duel.now_ms and self.events[-1].blow:
            return None
        self.run_clock(swap.at_ms)
        before, stance = self.players[place], self.duel.stance(place, swap.at_ms)
        if self.duel.is_knockout or {swap.source, swap.target}.intersection(stance.frozen):
            return None
        outcome = engine.play(before, swap)
        self.players[place] = outcome.player
        self.duel, strike = rules.strike(self.duel, place, outcome)
        blow = Blow(before, stance, swap, outcome, strike)
        self.events.append(Event(place, self.duel, tuple(self.players), blow))
        return blow

    def play_out(self, duellists: Sequence[Duellist]) -> None:
        due = [each.pause_ms(0) for each in duellists]
        while True:
            place = due.index(min(due))
            self.run_clock(at_ms := self.duel.time_for(due[place]))
            if self.duel.is_knockout or at_ms >= self.duel.length_ms:
                return
            choose, pause_ms = duellists[place]
            pair = choose(self.players[place].board, self.duel.stance(place, at_ms))
            blow = self.play(place, engine.Swap(*pair, at_ms))
            due[place] = at_ms + pause_ms(len(blow.outcome.steps) if blow else 0)
