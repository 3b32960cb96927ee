"""The replay's coach, which finds the moves where another swap would have gained most."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from neocrush.engine import bosses
from neocrush.engine import player as engine
from neocrush.engine.duel import Stance
from neocrush.engine.foresight import Option, distinct_swaps, foresee, next_of_solution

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
    by_solution: bool
    """Whether `best` is a step of a shortest solution, which may gain little at once."""
    stance: Stance | None = None

    def gain(self, option: Option) -> int:
        return gain(self.before, option, self.stance)

    @property
    def is_best(self) -> bool:
        return self.played == self.best

    @property
    def missed(self) -> int:
        return self.gain(self.best) - self.gain(self.played)

    def is_matched_by(self, swap: engine.Swap) -> bool:
        """Whether a swap does as well as the best."""
        outcome = engine.play(self.before, swap)
        if not outcome.legal or outcome.player.ending == "goal":
            return outcome.legal
        best = engine.play(self.before, engine.Swap(*self.best.swap, swap.at_ms)).player
        if self.by_solution:
            return self.before.setup.terms.guided or outcome.player.board == best.board
        tried = foresee(self.before.board, (swap.source, swap.target))
        return self.gain(tried) >= self.gain(self.best)


def gain(player: engine.Player, option: Option, stance: Stance | None = None) -> int:
    """What a swap adds to the goal, in the goal's own unit. Else it is a duel's ice, or points."""
    if stance:
        return stance.worth(option.steps)
    terms = player.setup.terms
    if not (terms.goal and option.steps):
        return option.points
    if player.fight:
        tally = player.tally + bosses.damage(player.fight, option.steps)
    else:
        tally = terms.goal.tally_after(player.tally, option.steps, option.synergy, option.points)
    return (tally if terms.plays_on else min(tally, terms.goal.target)) - player.tally


def judge(
    number: int,
    before: engine.Player,
    swap: engine.Swap,
    stance: Stance | None = None,
    *,
    at_par: bool,
) -> Moment:
    """`at_par` says that the game was won in no more moves than its solution takes."""
    played = foresee(before.board, (swap.source, swap.target))
    if at_par and played.steps:
        return Moment(number, before, played, played, by_solution=True)
    step = next_of_solution(before.setup, before.board, before.legal_moves)
    best = foresee(before.board, step) if step else _best_in_sight(before, stance)
    moment = Moment(number, before, played, best, by_solution=step is not None, stance=stance)
    return replace(moment, best=played) if moment.is_matched_by(swap) else moment


def _best_in_sight(player: engine.Player, stance: Stance | None) -> Option:
    locked = player.fight.locked if player.fight else ()
    swaps = distinct_swaps(player.board, stance.side.ice if stance else locked)
    options = (foresee(player.board, swap) for swap in swaps)
    return max(options, key=lambda option: (gain(player, option, stance), option.points))


def review(
    plies: Sequence[tuple[int, engine.Player, engine.Swap, Stance | None]], *, at_par: bool = False
) -> list[Moment]:
    """Each ply is a swap's number, the player as they stood before it, the swap, and any stance."""
    judged = (judge(*ply, at_par=at_par) for ply in plies[-SWAPS_REVIEWED:])
    # A miss leaves the board as it was, so the move after it stands for both.
    moments = [moment for moment in judged if moment.played.steps]
    return sorted(moments, key=_worst_first)[:MOMENTS]


def _worst_first(moment: Moment) -> tuple[bool, bool, int, int]:
    return moment.is_best, not moment.by_solution, -moment.missed, -moment.gain(moment.best)
