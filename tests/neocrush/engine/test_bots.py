from itertools import pairwise

from neocrush.engine import bots, results
from neocrush.engine.chance import Stream
from neocrush.engine.player import Setup, Swap, begin, play

# Luck weighs more in a short game, so this is a harder test than the usual two minutes.
CLOCK_MS = 60_000


def played(name, seed):
    strength, dice, player = bots.STRENGTHS[name], Stream(name, seed), begin(Setup(seed))
    at_ms = bots.pause_ms(strength, dice)
    while at_ms < CLOCK_MS + player.added_ms:
        outcome = play(player, Swap(*bots.choose(player.board, strength, dice), at_ms))
        player, at_ms = outcome.player, at_ms + bots.pause_ms(strength, dice, len(outcome.steps))
    return player


def test_each_strength_beats_the_one_below_seven_times_in_ten_at_a_human_pace(soak):
    count = soak(200, 40)
    games = [[played(name, f"game {n}") for n in range(count)] for name in bots.STRENGTHS]
    for weaker, stronger in pairwise(games):
        wins = sum(a.score < b.score for a, b in zip(weaker, stronger, strict=True))
        assert wins >= 0.7 * count
    # Even at twice its pace, the strongest would not be held as a script.
    assert not any(results.is_past_pace(2 * each.seq, CLOCK_MS) for each in games[-1])
