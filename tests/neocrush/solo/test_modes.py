import pytest

from neocrush.engine.board import parse_board
from neocrush.engine.runs import legal_swaps
from neocrush.matches.models import Match, Move
from neocrush.play.settle import void
from neocrush.solo.content import challenges
from tests import boards
from tests.neocrush.play.test_results import leaders, stats

DAY = 24 * 60 * 60


def stars(api, key):
    listed = api.get("/neo-crush/challenges")["challenges"]
    return next(each["stars"] for each in listed if f"{each['mode']}:{each['id']}" == key)


def test_a_speed_round_lasts_a_minute_and_counts(new_game, member, wait, api):
    table = new_game(member, mode="speed", timeLimit=600)
    score = table.play(1)["score"]
    wait(60)
    assert (table.game["status"], table.game["timeLimit"]) == ("completed", 60)
    assert leaders(api, "by=best&timeLimit=60") == [(1, "member", score)]


@pytest.mark.both_databases
def test_free_play_waits_for_months_and_is_finished_by_leaving(new_game, member, wait, api):
    table = new_game(member, mode="free")
    first = table.play(2)
    assert (first["endsAt"], first["streak"], table.game["timeLimit"]) == (None, 0, None)
    wait(80 * DAY)
    table.do("pause")
    wait(80 * DAY)
    assert table.do("resume")["you"]["board"] == first["board"]
    score = table.play(1)["score"]
    assert Move.objects.latest("seq").at_ms > 2**32
    assert table.do("leave")["players"][0]["ending"] == "declared"
    assert (leaders(api), stats(api, member)["highScore"]) == ([], score)
    table.verify()


@pytest.mark.parametrize("paused", [False, True])
def test_abandoned_free_play_ends_with_its_score_standing(new_game, member, wait, paused):
    table = new_game(member, mode="free")
    score = table.play(1)["score"]
    if paused:
        table.do("pause")
    wait(91 * DAY)
    assert (table.game["status"], table.game["you"]["score"]) == ("completed", score)


def test_a_puzzle_ends_at_its_goal_with_stars_and_no_points_elsewhere(new_game, member, api):
    table = new_game(member, mode="puzzle", challenge=9)
    assert table.game["challenge"]["goal"]["text"] == "Forge a lightning gem"
    assert "solution" not in str(table.game)
    assert table.swap(boards.miss)["progress"]["movesLeft"] == 4
    last = table.solve()
    assert (table.game["status"], table.game["players"][0]["ending"]) == ("completed", "goal")
    assert (stars(api, "puzzle:9"), leaders(api), stats(api, member)["totalGames"]) == (3, [], 0)
    resent = boards.written(challenges("puzzle")["9"].terms.solution[-1]) | {"seq": last["seq"]}
    assert table.do("moves", resent)["board"] == last["board"]
    assert table.swap(status=409)["code"] == "not_playing"
    table.verify()


def test_a_puzzle_runs_out_of_moves_and_a_worse_try_loses_no_star(new_game, member, api):
    new_game(member, mode="puzzle", challenge="36").solve()
    table = new_game(member, mode="puzzle", challenge="36")
    assert table.play(7)["progress"]["movesLeft"] == 0
    assert table.game["players"][0]["ending"] == "moves"
    assert Match.objects.filter(needs_settling=True).count() == 1
    api.get(f"/neo-crush/games/{Match.objects.get(needs_settling=True).pk}")
    assert stars(api, "puzzle:36") == 3
    table.verify()


def test_a_voided_try_gives_way_to_the_next_best(new_game, member, api):
    new_game(member, mode="puzzle", challenge=1, hints=True).solve()
    best = new_game(member, mode="puzzle", challenge=1)
    best.solve()
    assert (best.game["status"], stars(api, "puzzle:1")) == ("completed", 3)
    void(best.id)
    assert stars(api, "puzzle:1") == 2


def test_hints_solve_a_puzzle_for_two_stars_and_the_next_one_is_offered(new_game, member, api):
    table = new_game(member, mode="puzzle")
    assert table.game["you"]["hint"] is table.game["you"]["possibleMatches"] is None
    you = table.do("hints")["you"]
    assert you["possibleMatches"] == len(legal_swaps(parse_board(you["board"])))
    table.do("moves", {"seq": 1, "from": you["hint"][0], "to": you["hint"][1]})
    assert (table.game["status"], stars(api, "puzzle:1")) == ("completed", 2)
    assert new_game(member, mode="puzzle").game["challenge"]["title"] == "A good harvest"


def test_hints_cannot_be_turned_on_against_people_or_in_the_daily(new_game, new_battle, member):
    for table in (new_battle()[0], new_game(member, mode="daily")):
        table.do("hints", status=409)
        assert table.play(1)["hint"] is None


def test_starting_a_puzzle_again_closes_the_earlier_try(new_game, member):
    first, other = (new_game(member, mode="puzzle", challenge=n) for n in (1, 2))
    new_game(member, mode="puzzle", challenge=1)
    assert (first.game["status"], other.game["status"]) == ("cancelled", "active")


def test_the_tutorial_allows_only_its_own_swaps(new_game, member, api):
    table = new_game(member, mode="lesson")
    assert table.swap(boards.miss, status=422)["code"] == "bad_swap"
    assert table.game["you"]["seq"] == 0
    table.solve()
    assert (table.game["status"], stars(api, "lesson:tutorial")) == ("completed", 3)


def test_a_drill_deals_a_new_board_at_every_match_and_plays_on(new_game, member, wait, api):
    table = new_game(member, mode="lesson", challenge="drill-rainbow")
    moves = [table.follow([boards.best_swap(table.game["you"])]) for _ in range(9)]
    assert all(move["reshuffled"] for move in moves)
    assert moves[-1]["progress"]["tally"] == 9
    wait(90)
    assert (stars(api, "lesson:drill-rainbow"), leaders(api)) == (2, [])
    table.verify()


@pytest.mark.parametrize("boss", challenges("boss"))
def test_each_boss_can_be_beaten_through_its_phases(new_game, member, api, boss):
    table = new_game(member, mode="boss", challenge=boss)
    game = table.play_out()
    assert (game["players"][0]["ending"], stars(api, f"boss:{boss}")) == ("goal", 3)
    assert game["you"]["progress"]["fight"]["phase"] == 3
    table.verify()


def test_a_locked_gem_is_refused_and_is_no_miss(new_game, member):
    table = new_game(member, mode="boss", challenge="warden")
    while not (locked := table.play(1)["progress"]["fight"]["locked"]):
        pass
    (row, column), seq = locked[0], table.game["you"]["seq"]
    swap = {"seq": seq + 1, "from": [row, column], "to": [row, column ^ 1]}
    assert table.do("moves", swap, 422)["code"] == "bad_swap"
    assert table.game["you"]["seq"] == seq


def test_stolen_time_can_end_the_game_at_once(new_game, member, wait):
    table = new_game(member, mode="boss", challenge="chronophage")
    while table.play(1)["progress"]["fight"]["movesToAttack"] > 1:
        pass
    wait(118 - Move.objects.count())
    while not (move := table.swap())["progress"]["fight"]["stolenSeconds"]:
        pass
    assert move["endsAt"] == "2026-11-18T12:01:58.000Z"
    wait(1)
    assert table.game["players"][0]["ending"] == "time"
    table.verify()


def test_the_guides_boards_are_played_by_the_server(visitor_api):
    path, example = "/neo-crush/guide/set-it-up?swaps=", challenges("guide")["set-it-up"]
    swaps = ["".join(f"{c // 8}{c % 8}" for c in swap) for swap in example.terms.solution]
    assert visitor_api.get(path + ",".join(swaps))["progress"]["tally"] == 1
    visitor_api.get(path + ",".join([*swaps, "0001"]), 409)
    for odd in ("", "0002", "0809", "１２１３", "0001," * 60):
        assert list(visitor_api.get(path + odd, 422)["fields"]) == ["swaps"]
    visitor_api.get("/neo-crush/guide/nothing?swaps=0001", 404)
