"""Whole tournaments of every size, with ties, no-shows and withdrawals drawn from a seed."""

from collections import Counter
from random import Random

import pytest

from neocrush.tournaments import formats

SIZES = range(2, 66)


def simulate(draw, count, rounds, absence):
    """Return the results, and who was still in before each round."""
    dice, results, out, present = Random(count), [], set(), []
    for number in range(1, rounds + 1):
        present.append(set(range(1, count + 1)) - out)
        for pair in draw(count, results, out):
            came = [bool(seed) and dice.random() >= absence for seed in pair] if all(pair) else pair
            points = (
                dice.choice([(1, 0), (0, 1), (0.5, 0.5)]) if all(came) else tuple(map(bool, came))
            )
            out |= {seed for seed, there in zip(pair, came, strict=True) if seed and not there}
            results.append(
                formats.Result(number, pair, points, (dice.randrange(9), dice.randrange(9)))
            )
    return results, present


def players_in(results, number):
    return sorted(seed for each in results if each.round == number for seed in each.players if seed)


def test_the_bracket_of_eight_and_byes_to_the_top_seeds():
    assert formats.bracket(8) == [(1, 8), (4, 5), (2, 7), (3, 6)]
    for count in SIZES:
        byes = sorted(first for first, second in formats.bracket(count) if second is None)
        assert byes == list(range(1, 2 ** formats.rounds_for(count) - count + 1))


@pytest.mark.parametrize("absence", [0, 0.15])
def test_every_knockout_ends_with_its_last_survivor_first(absence):
    for count in SIZES:
        rounds = formats.rounds_for(count)
        results, present = simulate(formats.knockout_round, count, rounds, absence)
        assert players_in(results, 1) == list(range(1, count + 1))
        for number in range(2, rounds + 1):
            survivors = {each.survivor for each in results if each.round == number - 1}
            assert players_in(results, number) == sorted(survivors & present[number - 1])
        assert formats.knockout_round(count, results, ()) == []
        if champion := results[-1].survivor:
            assert formats.standings(count, results, knockout=True)[0].seed == champion
        assert champion or absence


@pytest.mark.parametrize("absence", [0, 0.15])
def test_no_swiss_repeats_a_pairing_or_gives_a_needless_second_bye(absence):
    for count in SIZES:
        rounds = formats.rounds_for(count)
        results, present = simulate(formats.swiss_round, count, rounds, absence)
        meetings = Counter(frozenset(each.players) for each in results)
        assert max(meetings.values()) == 1, count
        for number in range(1, results[-1].round + 1):
            assert players_in(results, number) == sorted(present[number - 1])
        assert results[-1].round == rounds or len(present[results[-1].round]) < 5


def test_a_swiss_of_three_ends_when_all_have_met_and_had_one_bye():
    results, _ = simulate(formats.swiss_round, 3, 4, absence=0)
    assert len({frozenset(each.players) for each in results}) == len(results) == 6


def test_swiss_pairs_halves_then_equals_and_breaks_ties_as_stated():
    assert formats.swiss_round(4, [], ()) == [(1, 3), (2, 4)]
    first = [formats.Result(1, (1, 3), (0, 1)), formats.Result(1, (2, 4), (0, 1), (5, 9))]
    assert formats.swiss_round(4, first, ()) == [(4, 3), (2, 1)]
    second = [formats.Result(2, (4, 3), (0, 1)), formats.Result(2, (2, 1), (0, 1), (0, 1))]
    table = formats.standings(4, first + second, knockout=False)
    assert [(each.seed, each.points, each.opponents_points) for each in table] == [
        (3, 2, 2),
        (4, 1, 2),
        (1, 1, 2),
        (2, 0, 2),
    ]
