from itertools import pairwise

import pytest

from neocrush.matches.computer import move_due_bots
from neocrush.matches.models import Seat
from tests.neocrush.play.test_results import leaders, stats


@pytest.fixture
def let_bots_play(wait):
    def let_bots_play(seconds):
        for _ in range(seconds):
            wait(1)
            move_due_bots()

    return let_bots_play


def test_a_bot_is_marked_plays_at_a_human_pace_and_enters_no_leaderboard(
    new_game, member, let_bots_play, api
):
    table = new_game(member, "multiplayer", maxPlayers=2, timeLimit=20, bots=["hard"])
    let_bots_play(55)
    winner = table.game["players"][0]
    assert (winner["name"], winner["bot"], winner["userId"]) == ("Hard bot", "hard", None)
    times = [swap.at_ms for swap in Seat.objects.get(bot="hard").swaps()]
    assert len(times) >= 5
    assert min(later - earlier for earlier, later in pairwise(times)) >= 1000
    assert leaders(api) == []
    table.verify()


def test_the_host_adds_and_removes_bots_and_a_full_room_starts(new_game, view, member, friend):
    mine = new_game(member, "multiplayer", maxPlayers=4)
    theirs = view(mine, friend)
    theirs.do("join")
    theirs.do("bots", {"strength": "easy"}, 403)
    *_, person, bot = mine.do("bots", {"strength": "easy"})["players"]
    mine.api.send("DELETE", f"{mine.path}/bots/{person['seatId']}", 404)
    assert len(mine.api.send("DELETE", f"{mine.path}/bots/{bot['seatId']}", 200)["players"]) == 2
    assert not mine.do("bots", {"strength": "medium"})["startsAt"]
    assert mine.do("bots", {"strength": "medium"})["startsAt"]
    assert mine.do("bots", {"strength": "medium"}, 409)["code"] == "game_full"


def test_bots_do_not_stay_on_alone(new_game, member, let_bots_play):
    room = new_game(member, "multiplayer", bots=["easy"])
    assert room.do("leave")["status"] == "cancelled"
    game = new_game(member, "multiplayer", maxPlayers=2, bots=["hard"])
    let_bots_play(8)
    assert game.do("leave")["status"] == "completed"
    game.verify()


def test_a_game_against_bots_leaves_the_win_streak_alone(new_game, new_battle, member, wait, api):
    new_battle()[0].play(1)
    wait(130)
    table = new_game(member, "multiplayer", maxPlayers=2, bots=["easy"])
    wait(3)
    table.play(1)
    wait(130)
    assert stats(api, member).items() >= {"totalGames": 2, "winStreak": 1}.items()
