import re
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from neocrush.engine import chance
from neocrush.engine.board import CELLS, SIZE, swapped
from neocrush.engine.player import Setup, Swap, begin, play, replay
from neocrush.engine.runs import has_legal_swap, legal_swaps

seeds = st.binary(min_size=32, max_size=32).map(bytes.hex)
EDGES = [(c, c + 1) for c in CELLS if c % SIZE < 7] + [(c, c + SIZE) for c in CELLS[:-SIZE]]
GEM = re.compile(r"[ROYGBPK][bhvtx]?|\*")


def has_run(board):
    """Written the slow and obvious way, apart from the engine's."""
    rows = [[gem[0] for gem in board[start : start + SIZE]] for start in CELLS[::SIZE]]
    lines = rows + [list(column) for column in zip(*rows, strict=True)]
    return any(line[i] == line[i + 1] == line[i + 2] != "*" for line in lines for i in range(6))


def swaps_by_trial(board):
    def is_legal(a, b):
        blasts = board[a][-1] in "bhv" and board[b][-1] in "bhv"
        return "*" in (board[a], board[b]) or blasts or has_run(swapped(board, a, b))

    return sorted(edge for edge in EDGES if is_legal(*edge))


@st.composite
def starts(draw):
    """A first board sown with power gems."""
    start = begin(Setup(draw(seeds)))
    marks = draw(st.dictionaries(st.sampled_from(CELLS), st.sampled_from("bhvtx*"), max_size=12))
    sown = [(gem + marks.get(cell, "")) for cell, gem in enumerate(start.board)]
    return start._replace(board=tuple("*" if "*" in gem else gem for gem in sown))


@st.composite
def games(draw):
    """The swaps of a game, some of them misses."""
    player = start = draw(starts())
    swaps, outcomes = [], []
    for choice, gap in draw(
        st.lists(st.tuples(st.integers(0, 999), st.integers(0, 5000)), min_size=10, max_size=30)
    ):
        options = legal_swaps(player.board) if choice % 5 else EDGES
        swaps.append(Swap(*options[choice % len(options)], player.last_swap_ms + gap))
        outcomes.append(play(player, swaps[-1]))
        player = outcomes[-1].player
    return start, swaps, outcomes


@given(seeds)
def test_a_first_board_is_plain_with_no_run_and_three_swaps(seed):
    board = begin(Setup(seed)).board
    assert set(board) <= set("ROYGBPK")
    assert not has_run(board)
    assert len(swaps_by_trial(board)) >= 3


def check_each_board_at_rest(game):
    for outcome in game[2]:
        board = outcome.player.board
        assert len(board) == 64
        assert all(GEM.fullmatch(gem) for gem in board)
        assert not has_run(board)
        swaps = legal_swaps(board)
        assert swaps == swaps_by_trial(board) != []
        for end in (0, 1):
            locked = {swap[end] for swap in swaps}
            assert not has_legal_swap(board, locked)
            locked -= set(swaps[0])
            assert has_legal_swap(board, locked)


def check_the_replay(game):
    start, swaps, outcomes = game
    end = replay(start, swaps)
    assert end == outcomes[-1].player
    assert end.score == sum(o.bonus + sum(step.points for step in o.steps) for o in outcomes)
    assert end.gems_matched == sum(len(step.cleared) for o in outcomes for step in o.steps)
    assert end.combos_created == sum(len(o.steps) > 1 for o in outcomes)
    assert end.power_ups_used == sum(len(step.fired) for o in outcomes for step in o.steps)


@settings(max_examples=50)
@given(games())
def test_any_game_rests_on_playable_boards_and_replays_to_a_score_that_adds_up(game):
    check_each_board_at_rest(game)
    check_the_replay(game)


@settings(max_examples=50)
@given(starts(), seeds)
def test_a_reshuffle_keeps_the_same_gems(start, seed):
    board = start.board
    shuffled = chance.reshuffle(board, chance.Stream(seed, "shuffle"))
    assert Counter(shuffled) == Counter(board)
    assert not has_run(shuffled)
    assert swaps_by_trial(shuffled)


def test_gems_that_cannot_lie_still_are_dealt_anew():
    board = chance.reshuffle(("R",) * 64, chance.Stream("seed", "shuffle"))
    assert not has_run(board)
    assert swaps_by_trial(board)
