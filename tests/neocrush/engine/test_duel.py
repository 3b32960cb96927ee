from dataclasses import replace
from random import Random

import pytest

from neocrush.engine import bots, chance, duel, ice
from neocrush.engine import player as engine
from neocrush.engine.board import CELLS, SIZE
from neocrush.engine.bout import Bout, Duellist
from neocrush.engine.cascade import Step
from neocrush.engine.duel import Attack, Duel, Side, Stance
from neocrush.engine.runs import legal_swaps

LENGTH_MS = 60_000


def step(cells, points=None):
    return Step(dict.fromkeys(cells, "R"), {}, {}, points or 10 * len(cells), [])


THREE, FOUR = [step([0, 1, 2])], [step([0, 1, 2, 3], 80)]
BOTTOM_ROWS = tuple(range(48, 64))


def charge(steps, at_ms=5000, pressure=1, **side):
    return Stance(Side(**side), at_ms, pressure).charge(steps)


@pytest.mark.parametrize(
    ("steps", "options", "size", "heat"),
    [
        (THREE, {"heat": 3, "shards": 9, "pressure": 2}, 0, 2),
        ([], {"heat": 2}, 0, 1),
        (FOUR, {}, 1, 1),
        (THREE * 2, {}, 1, 1),
        ([step(range(5), 300)], {"heat": 3}, 6, 3),
        ([step(range(8), 9000)], {"heat": 3}, 8, 3),
        (FOUR, {"heat": 2, "pressure": 2, "shards": 5}, 8, 3),
        (FOUR, {"heat": 3, "ready_ms": 5600}, 2, 3),
        (FOUR, {"heat": 1, "ready_ms": 6000}, 0, 1),
    ],
)
def test_what_a_move_sends(steps, options, size, heat):
    charged = charge(steps, **options)
    assert (charged.size, charged.heat) == (size, heat)


def test_a_match_breaks_the_ice_beside_it_unless_it_is_rushed():
    beside = [step([40, 41, 42])]
    charged = charge(beside, ice=BOTTOM_ROWS)
    assert (charged.shattered, charged.shards) == ([(48, 49, 50)], 3)
    assert charge(beside, ice=BOTTOM_ROWS, ready_ms=5001).ice == BOTTOM_ROWS


def test_ice_falls_with_its_gem():
    assert ice.shatter((32,), [step([56, 57, 58])], beside=True)[0] == (40,)


def outcome_of(steps, at_ms):
    return engine.Outcome(engine.begin(duel.setup_for("a", 0))._replace(last_swap_ms=at_ms), steps)


def test_an_attack_cancels_the_nearest_first_and_sends_the_rest():
    def answer(*amounts):
        incoming = tuple(Attack(amount, 6000 + n) for n, amount in enumerate(amounts))
        before = Duel(LENGTH_MS, (Side(heat=3, incoming=incoming), Side()))
        return [side.incoming for side in duel.strike(before, 0, outcome_of(FOUR, 5000))[0].sides]

    assert answer(3, 5) == [(Attack(4, 6001),), ()]
    assert answer(1) == [(), (Attack(3, 9000),)]


def test_attacks_are_doubled_for_the_last_quarter():
    sent = [
        duel.strike(Duel(LENGTH_MS), 1, outcome_of(FOUR, at))[1].sent for at in (44_999, 45_000)
    ]
    assert sent == [1, 2]


def test_ice_that_the_clock_overtakes_counts_and_knocks_nobody_out():
    late = Side(incoming=(Attack(50, LENGTH_MS),))
    assert duel.landings(Duel(LENGTH_MS, (late, Side())), [], 10**6) == []
    assert duel.standing(late, 999) < duel.standing(Side(ice=BOTTOM_ROWS), 0)


def test_rivals_start_alike_and_get_different_gems():
    one, other = (engine.begin(duel.setup_for("a", place)) for place in (0, 1))
    assert one.board == other.board == engine.begin(engine.Setup("a")).board
    drawn = [chance.Refills(each.setup.seed, [0] * SIZE, timed=False) for each in (one, other)]
    assert sum(drawn[0].draw(0) == drawn[1].draw(0) for _ in range(700)) < 140


def wild_bout(number):
    """Players who rush, dawdle, miss, try frozen gems and move in the same millisecond."""
    dice, bout = Random(number), Bout(f"seed {number}", Duel(LENGTH_MS))

    def wild(strength):
        chosen = bots.duellist(bots.STRENGTHS[strength], chance.Stream("dice", str(number)))

        def choose(board, stance):
            cell = dice.randrange(len(CELLS) - SIZE)
            return (cell, cell + SIZE) if dice.random() < 0.1 else chosen.choose(board, stance)

        return Duellist(choose, lambda _: dice.choice([250, 1250, 1250, 2000, 4000]))

    bout.play_out([wild("hard"), wild(dice.choice(["easy", "hard"]))])
    return bout


@pytest.fixture(scope="module")
def bouts():
    played = [wild_bout(number) for number in range(40)]
    assert 5 < sum(bout.duel.is_knockout for bout in played) < 35
    return played


def test_the_seed_and_the_swaps_give_every_event_again(bouts):
    for number, bout in enumerate(bouts):
        again = Bout(f"seed {number}", Duel(LENGTH_MS))
        for event in bout.events:
            if event.blow:
                again.play(event.place, event.blow.swap)
        again.run_clock(LENGTH_MS)
        assert again.events == bout.events


def test_a_board_has_a_legal_swap_until_its_player_is_out(bouts):
    for event in (event for bout in bouts for event in bout.events):
        for side, player in zip(event.duel.sides, event.players, strict=True):
            assert side.is_out or legal_swaps(player.board, side.ice)
            assert list(side.ice) == sorted(set(side.ice).intersection(CELLS))


def test_the_last_swap_thaws_however_much_ice_lands():
    for number in range(100):
        board = chance.deal(chance.Stream(f"seed {number}", "deal"))
        before = Duel(LENGTH_MS, (Side(incoming=(Attack(39, 1),)), Side()))
        side = duel.land_next(before, [board, board]).duel.sides[0]
        assert len(side.ice) >= 37
        assert legal_swaps(board, side.ice)


def test_every_swap_that_was_legal_before_a_landing_is_legal_just_after_it(bouts):
    tried = 0
    for bout in bouts:
        for before, event in zip(bout.events, bout.events[1:], strict=False):
            if event.blow or event.duel.is_knockout:
                continue
            player, old = event.players[event.place], before.duel.sides[event.place]
            at_ms = event.duel.now_ms + duel.SOFT_MS - 1
            stance = event.duel.stance(event.place, at_ms)
            for swap in legal_swaps(before.players[event.place].board, old.ice):
                assert not set(swap).intersection(stance.frozen)
                assert engine.play(player, engine.Swap(*swap, at_ms)).legal
                tried += bool(set(swap).intersection(stance.side.ice))
    assert tried > 100


def test_fresh_ice_holds_after_a_second():
    side = Side(ice=(62, 63), soft=(62,), soft_until_ms=1000)
    assert (side.frozen_at(999), side.frozen_at(1000)) == ((63,), (62, 63))


def test_no_ice_comes_from_nowhere(bouts):
    for bout in bouts:
        for place, side in enumerate(bout.duel.sides):
            landed = sum(
                before.duel.sides[place].incoming[0].amount
                for before, event in zip(bout.events, bout.events[1:], strict=False)
                if not event.blow and event.place == place
            )
            in_flight = replace(side, ice=()).load
            assert bout.duel.sides[1 - place].sent == landed + side.cancelled + in_flight
