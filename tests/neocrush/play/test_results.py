from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from neocrush.engine import player as engine
from neocrush.engine.board import swap_cells
from neocrush.matches.models import Match, Move, Seat
from neocrush.play.settle import settle
from neocrush.ranked.models import PlayerStats
from tests import boards
from tests.migrating import run_step

pytestmark = pytest.mark.both_databases

FIGURES = ("score", "gemsMatched", "combosCreated", "powerUpsUsed")


def figures(table):
    player = table.game["players"][0]
    return {name: player[name] for name in FIGURES}


def leaders(api, query=""):
    entries = api.get(f"/neo-crush/leaderboard?{query}")["entries"]
    return [(entry["rank"], entry["name"], entry["score"]) for entry in entries]


def stats(api, user):
    return api.get(f"/neo-crush/stats/{user.pk}")


def test_a_game_ends_by_itself_and_counts_once(new_battle, wait, api, member, friend):
    mine, theirs = new_battle()
    high, low = mine.play(3)["score"], theirs.play(1)["score"]
    wait(120)
    settle(mine.id)
    assert mine.game["status"] == "completed"
    assert leaders(api) == [(1, "member", high), (2, "friend", low)]
    assert (
        stats(api, member).items() >= {"totalGames": 1, "highScore": high, "winStreak": 1}.items()
    )
    assert stats(api, member)["lastPlayed"] == "2026-11-18T12:02:03.000Z"
    assert stats(api, friend)["winStreak"] == 0


def test_a_game_that_fell_due_during_an_outage_begins_and_ends(
    new_game, view, wait, member, friend
):
    mine = new_game(member, "multiplayer", maxPlayers=2)
    view(mine, friend).do("join")
    wait(600)
    assert mine.game["status"] == "completed"


def test_a_perfect_game_earns_a_tenth_more_and_a_miss_forfeits_that(new_battle, wait):
    mine, theirs = new_battle()
    running = mine.play(10)["score"]
    theirs.swap(boards.miss)
    flawed = theirs.play(10)["score"]
    wait(150)
    assert mine.game["you"]["score"] == running + running // 10
    assert theirs.game["you"]["score"] == flawed


def test_a_tie_shares_first_place_and_ends_a_winning_streak(new_battle, wait, api, member, solo):
    new_battle()[0].play(1)
    wait(130)
    assert stats(api, member)["winStreak"] == 1
    mine, theirs = new_battle()
    assert mine.play(1)["score"] == theirs.play(1)["score"]
    wait(130)
    assert [player["rank"] for player in mine.game["players"]] == [1, 1]
    assert stats(api, member).items() >= {"winStreak": 0, "bestWinStreak": 1}.items()


def test_resigning_comes_last_and_stays_off_the_leaderboard(new_battle, wait, api):
    mine, theirs = new_battle()
    mine.play(5)
    assert mine.do("leave")["status"] == "active"
    mine.swap(status=409)
    score = theirs.play(1)["score"]
    wait(130)
    assert [player["name"] for player in mine.game["players"]] == ["friend", "member"]
    assert leaders(api) == [(1, "friend", score)]
    mine.do("leave", status=409)


def test_a_resigned_game_sets_no_high_score_and_one_that_did_is_put_right(
    new_game, wait, member, friend, api
):
    kept = new_game(member).play(1)["score"]
    wait(130)
    for user in (member, friend):
        resigned = (table := new_game(user)).play(5)["score"]
        table.do("leave")
    assert resigned > kept
    assert [stats(api, user)["highScore"] for user in (member, friend)] == [kept, 0]
    PlayerStats.objects.update(high_score=resigned)
    run_step("neocrush.ranked.migrations.0003_high_scores_without_resigned_games")
    assert [stats(api, user)["highScore"] for user in (member, friend)] == [kept, 0]


def test_a_true_score_ends_play_with_that_score_standing(solo, api):
    score = solo.play(10)["score"]
    game = solo.do("score", figures(solo))
    assert (game["status"], game["you"]["score"]) == ("completed", score)
    assert leaders(api) == [(1, "member", score)]


def test_a_false_score_changes_nothing(solo):
    solo.play(2)
    before, true = solo.game, figures(solo)
    for name in FIGURES:
        assert solo.do("score", true | {name: true[name] + 1}, 409)["code"] == "score_mismatch"
    assert solo.game == before


def test_a_result_past_the_pace_waits_for_staff(solo, clock, api, staff_client):
    for _ in range(5):
        solo.swap()
    clock.shift(2)
    you = solo.do("score", figures(solo))["you"]
    assert you["held"]
    assert leaders(api) == []
    for _ in range(2):
        chosen = {"action": "pass_results", "_selected_action": Seat.objects.get().pk}
        staff_client.post("/admin/matches/seat/", chosen)
    assert leaders(api) == [(1, "member", you["score"])]


def test_a_game_with_hints_stays_off_the_leaderboard(new_game, member, wait, api):
    new_game(member, hints=True).play(1)
    wait(130)
    assert (leaders(api), stats(api, member)["totalGames"]) == ([], 1)


def test_leaderboards_by_period_total_and_best(new_game, member, wait, api):
    def finish(moves, **options):
        score = new_game(member, **options).play(moves)["score"]
        wait(200)
        return score

    wednesday = finish(4)
    wait(24 * 60 * 60)
    thursday, short = finish(2), finish(1, timeLimit=60)

    def score(query):
        return [entry[2] for entry in leaders(api, query)]

    assert score("timeframe=daily") == [thursday + short]
    assert score("timeframe=weekly") == score("") == [wednesday + thursday + short]
    assert (score("by=best"), score("by=best&timeLimit=60")) == ([wednesday], [short])
    wait(4 * 24 * 60 * 60)
    assert (score("timeframe=weekly"), score("timeframe=monthly")) == ([], score("timeframe=all"))
    assert stats(api, member)["averageScore"] == round((wednesday + thursday + short) / 3)


@pytest.mark.parametrize("query", ["by=luck", "club=x", "timeframe=x", "limit=0", "limit=101"])
def test_a_leaderboard_that_does_not_exist_is_refused(visitor_api, query):
    error = visitor_api.get(f"/neo-crush/leaderboard?{query}", 422)
    assert list(error["fields"]) == [query.partition("=")[0]]


def test_a_newcomers_stats_and_an_unknown_players(api, member):
    assert (
        stats(api, member).items() >= {"totalGames": 0, "rating": 1000, "lastPlayed": None}.items()
    )
    api.get(f"/neo-crush/stats/{10**30}", 404)


def test_history_lists_finished_games_newest_first(new_game, member, wait, api):
    ids = []
    for _ in range(3):
        ids.append(new_game(member).id)
        wait(130)
    new_game(member)
    games = api.get(f"/neo-crush/games/history/{member.pk}?limit=2")["games"]
    assert [game["id"] for game in games] == [ids[2], ids[1]]


def test_the_replay_opens_at_the_end_and_gives_the_score_again(solo, wait):
    score = solo.play(6)["score"]
    solo.api.get(f"{solo.path}/replay", 409)
    wait(130)
    replay = solo.api.get(f"{solo.path}/replay")
    swaps = [engine.Swap(*swap_cells(m["from"], m["to"]), m["atMs"]) for m in replay["moves"]]
    start = engine.begin(engine.Setup(replay["seed"], rules_version=replay["rulesVersion"]))
    assert engine.replay(start, swaps).score == score


TAMPERINGS = [
    lambda: Seat.objects.update(running_score=99999),
    lambda: Seat.objects.update(perfect_bonus=0),
    lambda: Match.objects.update(seed_hash="0" * 64),
    lambda: Seat.objects.update(ending="goal"),
    lambda: Move.objects.filter(seq=3).delete(),
    lambda: Move.objects.filter(seq=10).update(at_ms=500_000),
]


def test_verify_game_passes_a_true_result_and_fails_a_changed_one(solo, wait):
    solo.play(10)
    wait(150)
    for tamper in TAMPERINGS:
        call_command("verify_game", solo.id, stdout=(output := StringIO()))
        assert "follows from the seed" in output.getvalue()
        with transaction.atomic():
            tamper()
            with pytest.raises(CommandError, match="does not follow"):
                call_command("verify_game", solo.id)
            transaction.set_rollback(True)
