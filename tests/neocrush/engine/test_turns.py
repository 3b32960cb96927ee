from dataclasses import replace

from neocrush.engine.player import Swap, play
from neocrush.engine.runs import legal_swaps
from neocrush.engine.turns import begin_turns, play_turn, time_out


def holding(turns, *first_rows):
    """Put some rows of our own on the shared board."""
    players = list(turns.players)
    gems = tuple(" ".join(first_rows).split())
    mover = players[turns.current]
    players[turns.current] = mover._replace(board=gems + mover.board[len(gems) :])
    return replace(turns, players=tuple(players))


FOUR_IN_REACH = ("R R G R B P K O", "G B R K O Y G B", "P K O Y G B P K", "O Y G B P K O Y")


def plain_swap(turns):
    player = turns.players[turns.current]
    swaps = (Swap(*cells, 1000) for cells in legal_swaps(player.board))
    return next(s for s in swaps if not any(step.forged for step in play(player, s).steps))


def test_the_seed_draws_who_begins():
    assert {begin_turns(str(seed), 3).current for seed in range(30)} == {0, 1, 2}


def test_a_move_hands_the_board_on_and_keeps_the_points():
    before = begin_turns("a", 2)
    after, outcome = play_turn(before, plain_swap(before))
    assert after.current != before.current
    assert after.players[after.current].board == outcome.player.board
    assert (after.players[after.current].score, after.ends_ms) == (0, 21_000)
    assert after.players[before.current].score == outcome.player.score > 0


def test_a_miss_uses_up_no_turn():
    before = holding(begin_turns("a", 2), *FOUR_IN_REACH)
    after, outcome = play_turn(before, Swap(6, 7, 1000))
    assert not outcome.legal
    assert (after.current, after.turns_left, after.ends_ms) == (before.current, (10, 10), 20_000)


def test_forging_earns_one_extra_move_and_no_more():
    before = holding(begin_turns("a", 2), *FOUR_IN_REACH)
    once, _ = play_turn(before, Swap(2, 10, 1000))
    twice, _ = play_turn(holding(once, *FOUR_IN_REACH), Swap(2, 10, 2000))
    assert (once.current, twice.current) == (before.current, 1 - before.current)


def test_a_multiplier_belongs_to_whoever_cleared_it():
    before = holding(begin_turns("a", 2), "Rx R G R B P K O", *FOUR_IN_REACH[1:])
    after, _ = play_turn(before, Swap(2, 10, 1000))
    assert after.players[before.current].doubled_moves == 3
    assert after.players[1 - before.current].doubled_moves == 0


def test_three_lapses_in_a_row_forfeit():
    turns = begin_turns("a", 2)
    idle = turns.current
    for _ in range(2):
        turns = time_out(turns)
        turns, _ = play_turn(turns, plain_swap(turns))
    assert not turns.is_over
    turns = time_out(turns)
    assert turns.has_forfeited(idle)
    assert turns.is_over


def test_the_game_ends_after_ten_turns_each():
    turns, handovers = begin_turns("b", 3), 0
    while not turns.is_over:
        mover = turns.current
        turns, _ = play_turn(turns, Swap(*legal_swaps(turns.players[mover].board)[0], 0))
        handovers += turns.current != mover
    assert (handovers, turns.turns_left) == (3 * 10 - 1, (0, 0, 0))
