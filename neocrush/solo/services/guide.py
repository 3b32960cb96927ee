"""The strategy guide's boards, which the server plays without storing anything."""

from collections.abc import Sequence

from crosshoc_site.foundation.web.refusals import WrongState
from neocrush.engine import player as engine
from neocrush.engine.board import Pair
from neocrush.solo.content import Challenge


def play_example(example: Challenge, swaps: Sequence[Pair]) -> engine.Outcome:
    """Return what the last of the swaps does."""
    outcome = engine.Outcome(engine.begin(example.setup), steps=[])
    for swap in swaps:
        if outcome.player.ending:
            raise WrongState("This example is over. Start it again.", code="not_playing")
        outcome = engine.play(outcome.player, engine.Swap(*swap, at_ms=0))
    return outcome
