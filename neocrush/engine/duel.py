"""A duel: two boards, and the ice that each player's moves send to the other's.

Each swap has a time of its own, later than all that came before, and an attack lands before a swap
of the same millisecond. So the seed and the timed swaps give every attack and landing again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from neocrush.engine import chance
from neocrush.engine import player as engine
from neocrush.engine.board import Board
from neocrush.engine.cascade import Step, points_of
from neocrush.engine.ice import Ice, leaving_a_swap, next_to_freeze, shatter
from neocrush.engine.terms import Terms

KNOCKOUT_ICE = 40
FLIGHT_MS = 4_000
# Without it, any legal swap at full speed would beat a player who looks for a good one.
WIND_UP_MS = 1_200
# Fresh ice does not hold yet, so that a swap that was on its way still goes through.
SOFT_MS = 1_000
POINTS_AN_ICE = 150
MAX_HEAT = 3
MAX_FORCE = 8
SHARDS_AN_ICE = 2
DOUBLED_FOR_THE_LAST = 1 / 4


@dataclass(frozen=True, slots=True)
class Attack:
    amount: int
    lands_ms: int


@dataclass(frozen=True, slots=True)
class Side:
    ice: Ice = ()
    incoming: tuple[Attack, ...] = ()
    heat: int = 0
    shards: int = 0
    """Ice that this player has broken, and that their next attack throws back."""
    ready_ms: int = 0
    """A swap before this time is rushed."""
    soft: Ice = ()
    soft_until_ms: int = 0
    sent: int = 0
    cancelled: int = 0

    @property
    def load(self) -> int:
        """The ice on the board and on its way there. At the end, the smaller load wins."""
        return len(self.ice) + sum(attack.amount for attack in self.incoming)

    @property
    def is_out(self) -> bool:
        return len(self.ice) >= KNOCKOUT_ICE

    def frozen_at(self, at_ms: int) -> Ice:
        """The cells that cannot be swapped."""
        if not self.soft or at_ms >= self.soft_until_ms:
            return self.ice
        return tuple(cell for cell in self.ice if cell not in self.soft)


@dataclass(frozen=True, slots=True)
class Duel:
    """All but the players' boards and scores, which follow from their own swaps alone."""

    length_ms: int
    sides: tuple[Side, Side] = (Side(), Side())
    now_ms: int = 0
    events: int = 0

    @property
    def is_knockout(self) -> bool:
        return self.sides[0].is_out or self.sides[1].is_out

    @property
    def doubles_ms(self) -> int:
        return round(self.length_ms * (1 - DOUBLED_FOR_THE_LAST))

    @property
    def next_landing(self) -> tuple[int, int] | None:
        """Its time and its target's place. What the clock overtakes never lands."""
        first, at_ms = None, self.length_ms
        for place, side in enumerate(self.sides):
            if side.incoming and side.incoming[0].lands_ms < at_ms:
                first = (at_ms := side.incoming[0].lands_ms), place
        return None if first and self.is_knockout else first

    def lands_by(self, at_ms: int) -> bool:
        return (due := self.next_landing) is not None and due[0] <= at_ms

    def time_for(self, arrived_ms: int) -> int:
        return max(arrived_ms, self.now_ms + 1)

    def stance(self, place: int, at_ms: int) -> "Stance":
        return Stance(self.sides[place], at_ms, pressure=1 + (at_ms >= self.doubles_ms))

    def after(self, at_ms: int, place: int, own: Side, rival: Side) -> "Duel":
        return Duel(self.length_ms, (rival, own) if place else (own, rival), at_ms, self.events + 1)


class Charge(NamedTuple):
    """What a swap does on its player's own side."""

    ice: Ice
    heat: int
    shards: int
    shattered: list[Ice]
    """For each step."""
    size: int


class Stance(NamedTuple):
    """How a player stands at the moment of a swap."""

    side: Side
    at_ms: int
    pressure: int

    @property
    def frozen(self) -> Ice:
        return self.side.frozen_at(self.at_ms)

    @property
    def wound_up_ms(self) -> int:
        return WIND_UP_MS - min(max(self.side.ready_ms - self.at_ms, 0), WIND_UP_MS)

    @property
    def is_rushed(self) -> bool:
        return self.at_ms < self.side.ready_ms

    def charge(self, steps: list[Step]) -> Charge:
        side = self.side
        ice, shattered = shatter(side.ice, steps, beside=not self.is_rushed)
        shards, heat, size = side.shards + sum(map(len, shattered)), max(side.heat - 1, 0), 0
        if is_big(steps):
            force = min(1 + points_of(steps) // POINTS_AN_ICE + side.heat, MAX_FORCE)
            thrown, shards = divmod(shards, SHARDS_AN_ICE)
            size = force * self.pressure + thrown
            heat = side.heat if self.is_rushed else min(side.heat + 1, MAX_HEAT)
        return Charge(ice, heat, shards, shattered, size * self.wound_up_ms // WIND_UP_MS)

    def worth(self, steps: list[Step]) -> int:
        """The ice that a swap would send, cancel and break. Bots and the coach go by it."""
        charge = self.charge(steps)
        return charge.size + len(self.side.ice) - len(charge.ice)


class Strike(NamedTuple):
    """What a swap did to the duel."""

    shattered: list[Ice]
    cancelled: int
    sent: int
    is_rushed: bool


def setup_for(seed: str, place: int) -> engine.Setup:
    """One first board, but refills of one's own: the rival's board shows nothing that is to come.

    It is untimed, which leaves out time gems and the streak's reward for haste.
    """
    board = chance.deal(chance.Stream(seed, "deal"))
    return engine.Setup(chance.branch(seed, f"duel{place}"), timed=False, terms=Terms(board))


def is_big(steps: list[Step]) -> bool:
    """Anything but a miss or a plain three."""
    return len(steps) > 1 or any(len(step.cleared) > 3 or step.fired for step in steps)


def strike(duel: Duel, place: int, outcome: engine.Outcome) -> tuple[Duel, Strike]:
    """Count a swap that a player has made. Whatever was due by then must have landed."""
    stance, rival = duel.stance(place, outcome.player.last_swap_ms), duel.sides[1 - place]
    side, (ice, heat, shards, shattered, size) = stance.side, stance.charge(outcome.steps)
    incoming, sent = _cancel(side.incoming, size)
    side = Side(
        leaving_a_swap(ice, outcome.player.board),
        incoming,
        heat,
        shards,
        ready_ms=stance.at_ms + WIND_UP_MS,
        soft=() if outcome.legal else side.soft,
        soft_until_ms=side.soft_until_ms,
        sent=side.sent + sent,
        cancelled=side.cancelled + size - sent,
    )
    if sent:
        rival = replace(rival, incoming=(*rival.incoming, Attack(sent, stance.at_ms + FLIGHT_MS)))
    after = duel.after(stance.at_ms, place, side, rival)
    return after, Strike(shattered, size - sent, sent, stance.is_rushed)


def _cancel(incoming: tuple[Attack, ...], size: int) -> tuple[tuple[Attack, ...], int]:
    """The nearest goes first. Return what is left of them, and of the answer."""
    left = []
    for attack in incoming:
        if attack.amount > size:
            left.append(Attack(attack.amount - size, attack.lands_ms))
        size = max(size - attack.amount, 0)
    return tuple(left), size


class Landing(NamedTuple):
    duel: Duel
    place: int
    attack: Attack


def land_next(duel: Duel, boards: Sequence[Board]) -> Landing:
    if not (due := duel.next_landing):
        raise ValueError("No attack is left to land.")
    at_ms, place = due
    side = duel.sides[place]
    attack, *later = side.incoming
    fresh = next_to_freeze(side.ice, attack.amount)
    ice = tuple(sorted([*side.ice, *fresh]))
    hard = side.frozen_at(at_ms)
    if len(ice) < KNOCKOUT_ICE:
        ice = leaving_a_swap(ice, boards[place])
    side = replace(
        side,
        ice=ice,
        incoming=tuple(later),
        soft=tuple(sorted(set(ice).difference(hard))),
        soft_until_ms=at_ms + SOFT_MS,
    )
    return Landing(duel.after(at_ms, place, side, duel.sides[1 - place]), place, attack)


def landings(duel: Duel, boards: Sequence[Board], until_ms: int) -> list[Landing]:
    """Those that are due by a time, each with the duel after it."""
    landed = []
    while duel.lands_by(until_ms):
        landed.append(land_next(duel, boards))
        duel = landed[-1].duel
    return landed


def standing(side: Side, score: int) -> tuple[int, ...]:
    """The greater wins."""
    return not side.is_out, -side.load, score
