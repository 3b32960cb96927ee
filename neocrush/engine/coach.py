"""Finding the moves of a game at which the most was left on the board."""

from collections.abc import Sequence
from dataclasses import dataclass

from neocrush.engine import player as engine
from neocrush.engine.foresight import Option, best_option, foresee

MOMENTS = 3
# Free play has no end, and a review should not take longer for it.
SWAPS_REVIEWED = 400


@dataclass(frozen=True, slots=True)
class Moment:
    """Both options are judged without the gems that fell in, which nobody could have known."""

    number: int
    before: engine.Player
    played: Option
    best: Option

    @property
    def missed(self) -> int:
        return self.best.points - self.played.points


def review(plies: Sequence[tuple[int, engine.Player, engine.Swap]]) -> list[Moment]:
    """Each ply is a swap's number, the player as they stood before it, and the swap."""
    moments = [
        Moment(number, before, played, best_for(before))
        for number, before, swap in plies[-SWAPS_REVIEWED:]
        # A miss leaves the board as it was, so the move after it stands for both.
        if (played := foresee(before.board, (swap.source, swap.target))).steps
    ]
    return sorted(moments, key=lambda moment: (-moment.missed, -moment.best.points))[:MOMENTS]


def best_for(player: engine.Player) -> Option:
    return best_option(player.board, locked=player.fight.locked if player.fight else ())
