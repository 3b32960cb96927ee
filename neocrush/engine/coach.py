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

    before: engine.Player
    played: Option
    best: Option

    @property
    def missed(self) -> int:
        return self.best.points - self.played.points


def review(setup: engine.Setup, swaps: Sequence[engine.Swap]) -> list[Moment]:
    player = engine.replay(engine.begin(setup), swaps[:-SWAPS_REVIEWED])
    moments = []
    for swap in swaps[-SWAPS_REVIEWED:]:
        # A miss leaves the board as it was, so the move after it stands for both.
        if (played := foresee(player.board, (swap.source, swap.target))).steps:
            moments.append(Moment(player, played, best_for(player)))
        player = engine.play(player, swap).player
    return sorted(moments, key=lambda moment: (-moment.missed, -moment.best.points))[:MOMENTS]


def best_for(player: engine.Player) -> Option:
    return best_option(player.board, locked=player.fight.locked if player.fight else ())
