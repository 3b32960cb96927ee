from dataclasses import replace

import pytest

from neocrush.engine import coach, foresight
from neocrush.engine.board import kind_of, parse_board
from neocrush.engine.bosses import Boss, Phase
from neocrush.engine.chance import Stream
from neocrush.engine.drills import deal_pattern
from neocrush.engine.goals import Goal
from neocrush.engine.player import Setup, Swap, begin, play, replay
from neocrush.engine.runs import find_runs, legal_swaps, synergy_of
from neocrush.engine.terms import Terms

# Moving the red at the end of the second row up makes four, with a bomb among them. Moving the
# green at the start of the last row to the right makes a plain three.
BOARD = parse_board(
    [
        "O Y P B R Rb K R",
        "P B K O Y G R B",
        "K O Y P B K O Y",
        "Y P B K O Y P K",
        "B K O Y P B K O",
        "O Y P B K O Y P",
        "P B K O Y P B K",
        "G O G G B K O Y",
    ]
)
FOUR, THREE = (14, 6), (56, 57)


def start(**terms):
    return begin(Setup("seed", terms=Terms(board=BOARD, **terms)))


def after(player, *swaps):
    for swap in swaps:
        player = play(player, Swap(*swap, 0)).player
    return player


@pytest.mark.parametrize(
    ("goal", "tally", "words"),
    [
        (Goal("score", 1000), 160, "Score 1,000 points"),
        (Goal("collect", 9, "red"), 4, "Clear 9 red gems"),
        (Goal("collect", 9, "green"), 1, "Clear 9 green gems"),
        (Goal("collect", 9), 7, "Clear 9 gems"),
        (Goal("forge", 1, "lightning"), 1, "Forge a lightning gem"),
        (Goal("forge", 2, "bomb"), 0, "Forge 2 bombs"),
        (Goal("fire", 2), 1, "Set off 2 power gems"),
        (Goal("chain", 3), 1, "Make a chain of 3"),
        (Goal("synergy", 2), 0, "Make 2 synergies"),
        (Goal("match", 2), 1, "Make 2 matches"),
    ],
)
def test_each_goal_counts_its_own_thing(goal, tally, words):
    option = foresight.foresee(BOARD, FOUR)
    assert (goal.tally_after(0, option.steps, "", option.points), str(goal)) == (tally, words)


def test_a_goal_ends_a_game_unless_it_plays_on_and_a_miss_uses_no_move():
    goal = Goal("match", 1)
    assert after(start(goal=goal, move_limit=1), (0, 1)).ending == ""
    assert after(start(goal=goal, move_limit=1), THREE).ending == "goal"
    assert after(start(goal=goal, plays_on=True), THREE).ending == ""
    assert after(start(goal=Goal("match", 2), move_limit=1), THREE).ending == "moves"


@pytest.mark.parametrize(
    ("gems", "name"),
    [
        ("Rh Gv", "lightning+lightning"),
        ("Rv Gb", "bomb+lightning"),
        ("Rx *", "rainbow+gem"),
        ("Rb G", ""),
    ],
)
def test_synergies_are_named_whichever_gem_moves(gems, name):
    assert synergy_of(*gems.split()) == synergy_of(*gems.split()[::-1]) == name


def fight(mechanic, health=1000, every=1):
    return start(goal=Goal("damage", health), boss=Boss(mechanic, (Phase(every, 2), Phase(9, 3))))


def test_a_lock_forbids_swaps_falls_with_its_gem_and_goes_when_that_is_cleared():
    player = fight("lock", every=9)
    player = player._replace(fight=replace(player.fight, locked=(49, 58, 7)))
    assert player.objection(49, 50)
    assert not player.objection(*THREE)
    assert after(player, THREE).fight.locked == (57, 7)


def test_locks_break_when_they_would_leave_no_move():
    player = fight("lock", every=9)
    player = player._replace(fight=replace(player.fight, locked=tuple(range(56))))
    assert after(player, THREE).fight.locked == ()


def test_a_shielded_colour_does_no_damage():
    player = fight("shield", every=9)
    assert len(player.fight.shielded) == 2
    tallies = [
        after(player._replace(fight=replace(player.fight, shielded=colours)), THREE).tally
        for colours in ("G", "R")
    ]
    assert tallies == [0, 3]


def test_a_boss_attacks_on_its_count_and_at_once_in_a_new_phase():
    assert after(fight("steal"), THREE).added_ms == -2000
    assert after(fight("steal", every=2), THREE).added_ms == 0
    hurt = after(fight("steal", health=6, every=9), THREE)
    assert (hurt.fight.phase, hurt.added_ms) == (1, -3000)


@pytest.mark.parametrize("pattern", ["lightning", "bomb", "rainbow"])
def test_a_drills_every_board_hides_its_pattern(pattern):
    for number in range(40):
        board = deal_pattern(pattern, Stream("seed", str(number)))
        firsts = [foresight.foresee(board, swap).steps[0] for swap in legal_swaps(board)]
        assert not find_runs(board)
        assert pattern in [kind_of(gem) for step in firsts for gem in step.forged.values()]


def test_a_hint_follows_the_solution_only_while_the_player_does():
    setup = start(goal=Goal("score", 9999), solution=(THREE, (0, 1))).setup
    assert foresight.hint(setup, BOARD, 0, ()) == THREE
    strayed = after(begin(setup), FOUR).board
    assert foresight.hint(setup, strayed, 1, ()) == foresight.best_option(strayed).swap


def test_the_coach_prefers_what_serves_the_goal_to_points():
    for colour, is_best in [("green", True), ("red", False)]:
        before = start(goal=Goal("collect", 3, colour))
        assert coach.judge(1, before, Swap(*THREE, 0), at_par=False).is_best == is_best


def test_the_coach_puts_the_greatest_loss_first_and_passes_over_misses():
    setup = start().setup
    best = foresight.best_option(after(begin(setup), THREE).board).swap
    swaps = [Swap(0, 1, 0), Swap(*THREE, 0), Swap(*best, 0)]
    moments = coach.review([(n + 1, replay(begin(setup), swaps[:n]), swaps[n]) for n in range(3)])
    assert [(moment.before.seq, moment.missed) for moment in moments] == [(1, 130), (2, 0)]
    assert set(moments[0].best.swap) == set(FOUR)
