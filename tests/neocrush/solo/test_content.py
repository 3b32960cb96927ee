import random
from itertools import groupby

import pytest
from django.core.exceptions import ImproperlyConfigured

from neocrush.engine import coach, foresight
from neocrush.engine.board import kind_of
from neocrush.engine.cascade import points_of, resolve_swap
from neocrush.engine.player import Swap, begin, play, replay
from neocrush.engine.runs import legal_swaps, synergy_of
from neocrush.solo.content import challenges, read_challenge

PUZZLES = list(challenges("puzzle").values())
LESSONS = [each for each in challenges("lesson").values() if each.terms.board]


def solved(challenge):
    player, outcomes = begin(challenge.setup), []
    for swap in challenge.terms.solution:
        outcomes.append(play(player, Swap(*swap, 0)))
        player = outcomes[-1].player
    return outcomes


@pytest.mark.parametrize(
    "challenge", [*PUZZLES, *LESSONS, *challenges("guide").values()], ids=lambda each: each.key
)
def test_every_set_board_is_solvable_within_its_limit(challenge):
    endings = [outcome.player.ending for outcome in solved(challenge)]
    assert endings == [""] * (len(endings) - 1) + ["goal"]


def test_no_puzzle_needs_a_gem_that_the_player_cannot_see():
    for puzzle in PUZZLES:
        board, goal, tally = puzzle.terms.board, puzzle.terms.goal, 0
        for source, target in puzzle.terms.solution:
            synergy = synergy_of(board[source], board[target])
            steps, board = resolve_swap(board, source, target, lambda _: foresight.UNKNOWN)
            tally = goal.tally_after(tally, steps, synergy, points_of(steps))
        assert tally >= goal.target, puzzle.title


def test_puzzles_take_more_moves_and_leave_less_to_luck_as_they_go():
    def wins_by_luck(puzzle, dice):
        player = begin(puzzle.setup)
        while not player.ending:
            player = play(player, Swap(*dice.choice(legal_swaps(player.board)), 0)).player
        return player.ending == "goal"

    lengths, dice = [len(puzzle.terms.solution) for puzzle in PUZZLES], random.Random(1)
    assert len(lengths) >= 30
    assert lengths == sorted(lengths)
    first, second, third = (
        sum(wins_by_luck(puzzle, dice) for puzzle in world for _ in range(25))
        for _, world in groupby(PUZZLES, lambda puzzle: puzzle.group)
    )
    assert first > second > third


def test_the_lessons_show_every_power_gem_and_synergy_with_a_tip_for_each_move():
    guided = [lesson for lesson in LESSONS if lesson.terms.guided]
    moves = [outcome for lesson in guided for outcome in solved(lesson)]
    fired = {kind_of(gem) for move in moves for step in move.steps for gem in step.fired.values()}
    assert fired == {"lightning", "bomb", "rainbow", "time", "multiplier"}
    assert len({move.synergy for move in moves if move.synergy}) == 7
    assert all(len(lesson.tips) == len(lesson.terms.solution) for lesson in guided)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"solution": []}, "does not reach the goal"),
        ({"solution": [[[0, 0], [2, 0]]]}, "share an edge"),
        ({"board": PUZZLES[0].terms.rows[:7]}, "has 7"),
        ({"goal": {"kind": "win", "target": 1}}, "no goal called 'win'"),
        ({"colour": "red"}, "Extra inputs"),
    ],
)
def test_an_invalid_puzzle_is_refused_with_the_reason(change, reason):
    puzzle = {
        "id": "1",
        "title": "T",
        "board": PUZZLES[0].terms.rows,
        "goal": {"kind": "match", "target": 1},
    }
    with pytest.raises(ImproperlyConfigured, match=reason):
        read_challenge("puzzle", puzzle | change)


@pytest.mark.parametrize("mode", ["puzzle", "lesson"])
def test_the_coach_finds_no_fault_with_a_solution(mode):
    faulted = []
    for challenge in challenges(mode).values():
        swaps, start = [Swap(*pair, 0) for pair in challenge.terms.solution], begin(challenge.setup)
        plies = [(n + 1, replay(start, swaps[:n]), swap) for n, swap in enumerate(swaps)]
        faulted += [challenge.id for moment in coach.review(plies) if not moment.is_best]
    assert faulted == []
