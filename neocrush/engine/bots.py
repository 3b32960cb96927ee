"""How a bot chooses its swap. It sees only the board, and nothing of the game's seed."""

from dataclasses import dataclass

from neocrush.engine.board import CELLS, SIZE, Board, Pair
from neocrush.engine.bout import Duellist
from neocrush.engine.chance import Stream
from neocrush.engine.duel import Stance
from neocrush.engine.foresight import distinct_swaps, foresee

WATCHING_A_STEP_MS = 300


@dataclass(frozen=True, slots=True)
class Strength:
    notices: int
    """How many of the legal swaps it compares."""
    thinks_ms: int
    """The mean time that it looks at a board; each look takes from half to one and a half times."""
    slips_in_100: int


STRENGTHS = {
    "easy": Strength(notices=1, thinks_ms=4600, slips_in_100=10),
    "medium": Strength(notices=3, thinks_ms=3100, slips_in_100=4),
    "hard": Strength(notices=len(CELLS), thinks_ms=1900, slips_in_100=0),
}


def choose(board: Board, strength: Strength, dice: Stream, stance: Stance | None = None) -> Pair:
    """In a duel it has a stance, and goes by ice before points."""
    frozen = stance.side.ice if stance else ()
    if dice.below(100) < strength.slips_in_100:
        cell = dice.below(len(CELLS) - SIZE)
        if cell not in frozen and cell + SIZE not in frozen:
            return cell, cell + SIZE

    def worth(swap: Pair) -> tuple[int, int]:
        option = foresee(board, swap)
        return stance.worth(option.steps) if stance else 0, option.points

    return max(dice.pick(distinct_swaps(board, frozen), strength.notices), key=worth)


def pause_ms(strength: Strength, dice: Stream, steps: int = 0) -> int:
    """How long until its next swap. Like a person, it first watches its last one play out."""
    return WATCHING_A_STEP_MS * steps + strength.thinks_ms // 2 + dice.below(strength.thinks_ms)


def duellist(strength: Strength, dice: Stream) -> Duellist:
    return Duellist(
        lambda board, stance: choose(board, strength, dice, stance),
        lambda steps: pause_ms(strength, dice, steps),
    )
