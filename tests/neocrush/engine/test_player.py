from collections import Counter

import pytest

from neocrush.engine import chance, results
from neocrush.engine.board import BadSwap, format_board, parse_board, swap_cells
from neocrush.engine.player import Setup, Swap, begin, play
from neocrush.engine.runs import find_runs, legal_swaps

# Swapping [0, 2] with [0, 3] lines up the first three gems; swapping [7, 0] with [7, 1] is a miss.
ROWS = [
    "R R G R B P K O",
    "G B P K O Y G B",
    "P K O Y G B P K",
    "O Y G B P K O Y",
    "G B P K O Y G B",
    "P K O Y G B P K",
    "O Y G B P K O Y",
    "G B P K O Y G B",
]
MATCH, MISS = (2, 3), (56, 57)


@pytest.fixture(autouse=True)
def _quiet_refills(monkeypatch, request):
    """New gems make no runs here, so a match is worth exactly its own points."""
    if "real_streams" not in request.fixturenames:
        refills = {0: "Y", 1: "O", 2: "Y"}
        monkeypatch.setattr(chance.Refills, "draw", lambda self, column: refills[column])


@pytest.fixture
def real_streams():
    return None


def player_with(first_gem="R", timed=True, **state):
    board = parse_board([first_gem + ROWS[0][1:], *ROWS[1:]])
    return begin(Setup("seed", timed=timed))._replace(board=board, **state)


@pytest.mark.parametrize(
    ("streak", "gap_ms", "new_streak", "bonus"),
    [(0, 3000, 1, 1), (4, 100, 5, 7), (10, 100, 10, 15), (7, 3001, 3, 4), (1, 9000, 0, 0)],
)
def test_the_time_bonus_follows_the_streak(streak, gap_ms, new_streak, bonus):
    outcome = play(player_with(streak=streak, last_legal_ms=1000), Swap(*MATCH, 1000 + gap_ms))
    assert (outcome.player.streak, outcome.bonus) == (new_streak, bonus)
    assert outcome.player.score == 30 + bonus


def test_a_first_move_and_an_untimed_game_earn_no_time_bonus():
    assert play(player_with(), Swap(*MATCH, 500)).bonus == 0
    assert play(player_with(timed=False, streak=5, last_legal_ms=0), Swap(*MATCH, 500)).bonus == 0


def test_a_miss_is_counted_and_ends_the_streak_but_changes_nothing_else():
    before = player_with(streak=6, doubled_moves=2, score=90)
    after = play(before, Swap(*MISS, 10)).player
    assert (after.seq, after.streak, after.legal_moves) == (1, 0, 0)
    assert (after.board, after.score, after.doubled_moves) == (before.board, 90, 2)


@pytest.mark.parametrize(
    ("gem", "before", "points", "after"),
    [("Rx", 0, 80, 3), ("Rx", 1, 160, 3), ("R", 3, 60, 2), ("R", 1, 60, 0), ("R", 0, 30, 0)],
)
def test_a_multiplier_doubles_the_next_three_moves(gem, before, points, after):
    player = play(player_with(gem, doubled_moves=before), Swap(*MATCH, 0)).player
    assert (player.score, player.doubled_moves) == (points, after)


@pytest.mark.parametrize(("before", "after"), [(0, 5000), (25_000, 30_000), (30_000, 30_000)])
def test_a_time_gem_adds_five_seconds_up_to_thirty_and_always_scores(before, after):
    player = play(player_with("Rt", extra_ms=before), Swap(*MATCH, 0)).player
    assert (player.extra_ms, player.score) == (after, 80)


def test_a_move_that_leaves_no_swap_reshuffles_without_points(monkeypatch):
    refills = {0: "O", 1: "Y", 2: "R"}
    monkeypatch.setattr(chance.Refills, "draw", lambda self, column: refills[column])
    outcome = play(player_with(), Swap(*MATCH, 0))
    stuck = parse_board(["O Y R G B P K O", *ROWS[1:]])
    assert not legal_swaps(stuck)
    assert (outcome.reshuffled, outcome.player.score) == (True, 30)
    assert Counter(outcome.player.board) == Counter(stuck)
    assert legal_swaps(outcome.player.board)


def test_an_endless_cascade_is_ended_at_fifty_steps(monkeypatch):
    monkeypatch.setattr(chance.Refills, "draw", lambda self, column: "R")
    outcome = play(player_with(), Swap(*MATCH, 0))
    assert (len(outcome.steps), outcome.reshuffled) == (50, True)
    assert not find_runs(outcome.player.board)


def test_the_pace_allows_a_burst_of_eight_and_then_four_a_second():
    player = player_with()
    for _ in range(8):
        assert not player.is_too_fast(1000)
        player = play(player, Swap(*MISS, 1000)).player
    assert player.is_too_fast(1249)
    assert not player.is_too_fast(1250)


@pytest.mark.parametrize("target", [[3, 3], [4, 4], [3, 5], [3, -1], [8, 3]])
def test_only_cells_that_share_an_edge_can_be_swapped(target):
    with pytest.raises(BadSwap):
        swap_cells([3, 3], target)


def test_the_end_of_a_row_is_no_neighbour_of_the_next_rows_start():
    with pytest.raises(BadSwap):
        swap_cells([0, 7], [1, 0])


@pytest.mark.parametrize(("legal", "swaps", "bonus"), [(10, 10, 123), (9, 9, 0), (20, 21, 0)])
def test_a_perfect_game_needs_ten_moves_and_no_miss(legal, swaps, bonus):
    assert results.perfect_bonus(1239, legal_moves=legal, swaps=swaps) == bonus


def test_equal_scores_share_a_rank_and_resigning_comes_last():
    assert results.ranks([(True, 50), (False, 900), (True, 80), (True, 80)]) == [3, 4, 1, 1]


def test_only_more_than_two_legal_moves_a_second_is_past_the_pace():
    assert not results.is_past_pace(240, 120_000)
    assert results.is_past_pace(241, 120_000)


@pytest.mark.parametrize(("timed", "time_gems"), [(True, range(160, 240)), (False, [0])])
def test_about_one_refill_in_a_hundred_is_each_power_gem(real_streams, timed, time_gems):
    refills = chance.Refills("seed", [0], timed=timed)
    marks = Counter(refills.draw(0)[1:] for _ in range(20_000))
    assert marks["x"] in range(160, 240)
    assert marks["t"] in time_gems


# Stored games replay under rules version 1 for ever, so these values must never change.
PINNED = [
    ("0" * 64, "K P Y P R B K Y", 44336, "Gt P Ot B P G O R"),
    ("1" * 64, "P K P G O O Y G", 43406, "K O P G Gv B B Y"),
    ("f" * 64, "P G G Y K K R Y", 40300, "B Y G O B Y B K"),
]


@pytest.mark.parametrize(("seed", "first_row", "score", "last_row"), PINNED)
def test_rules_version_1_is_pinned(real_streams, seed, first_row, score, last_row):
    player = begin(Setup(seed, rules_version=1))
    assert format_board(player.board)[0] == first_row
    for number in range(300):
        player = play(player, Swap(*legal_swaps(player.board)[-1], number * 1700)).player
    assert player.shuffles_drawn
    assert (player.score, format_board(player.board)[-1]) == (score, last_row)


def test_an_unknown_rules_version_is_refused():
    with pytest.raises(ValueError, match="version 2"):
        Setup("seed", rules_version=2)
