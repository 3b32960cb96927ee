import pytest

from crosshoc_site.foundation.realtime import presence
from neocrush.matches.models import Seat
from neocrush.ranked.models import PlayerStats
from neocrush.ranked.services import leaderboards
from tests.factories import Api, make_user

QUEUE = "/neo-crush/queue"


def stats(user):
    return Api().get(f"/neo-crush/stats/{user.pk}")


def rated(name, rating):
    user = make_user(name)
    PlayerStats.objects.create(user=user, rating=rating, mu=25 + (rating - 1000) / 40)
    return Api(user)


@pytest.mark.both_databases
def test_a_win_moves_both_ratings_and_enters_the_rating_board(win_ranked, member, friend, api):
    winner, loser = win_ranked().game["players"]
    assert winner["ratingChange"] == -loser["ratingChange"] > 0
    assert (
        stats(member).items()
        >= {"rating": 1000 + winner["ratingChange"], "provisional": True}.items()
    )
    board = api.get("/neo-crush/leaderboard?by=rating&limit=1")
    assert [entry["name"] for entry in board["entries"]] == [board["you"]["name"]] == ["member"]
    assert Api(friend).get("/neo-crush/leaderboard?by=rating&limit=1")["you"]["rank"] == 2


@pytest.mark.both_databases
def test_a_banned_player_takes_no_place_on_a_board(member, friend, stranger, api):
    stranger.is_banned = True
    stranger.save()
    for user, rating in [(stranger, 1300), (friend, 1200), (member, 1100)]:
        leaderboards.enter_rating(user.pk, rating)
    board = api.get("/neo-crush/leaderboard?by=rating&limit=1")
    assert [(entry["name"], entry["rank"]) for entry in board["entries"]] == [("friend", 1)]
    assert board["you"]["rank"] == 2


def test_a_rating_is_provisional_for_ten_games(win_ranked, member):
    PlayerStats.objects.create(user=member, rated_games=8)
    flags = []
    for number in range(2):
        win_ranked(member, make_user(f"rival{number}"))
        flags.append(stats(member)["provisional"])
    assert flags == [True, False]


def test_only_ranked_games_count_for_the_season_board(win_ranked, new_game, wait, member, api):
    score = win_ranked().game["you"]["score"]
    new_game(member).play(2)
    wait(125)
    assert api.get("/neo-crush/leaderboard?timeframe=season")["you"]["score"] == score


def test_leaving_after_both_have_moved_is_a_loss_whatever_the_score(new_ranked, member):
    mine, theirs = new_ranked()
    theirs.play(1)
    mine.play(4)
    assert mine.do("leave")["status"] == "completed"
    assert stats(member)["rating"] < 1000


def test_no_shows_cancel_unrated_and_earn_a_growing_wait(new_ranked, wait, member, friend):
    for _ in range(2):
        mine, _ = new_ranked()
        mine.play(1)
        wait(30)
        assert (mine.game["status"], mine.game["cancelledFor"]) == ("cancelled", "no_show")
    assert stats(member).items() >= {"rating": 1000, "totalGames": 0}.items()
    assert Api(friend).post(QUEUE, status=429)["code"] == "must_wait"
    assert Api(member).post(QUEUE)["waitingSince"]
    wait(120)
    assert Api(friend).post(QUEUE)["waitingSince"]


@pytest.mark.both_databases
def test_nobody_is_in_two_rated_games(new_ranked, new_game, view, member, stranger, api):
    mine, _ = new_ranked()
    challenge = view(new_game(stranger, "multiplayer", rated=True, opponentId=member.pk), member)
    assert challenge.do("join", status=409)["code"] == "already_playing"
    assert api.post(QUEUE) == {"gameId": mine.id, "waitingSince": None, "offeredBot": None}


@pytest.mark.parametrize(("out_for", "status"), [(9, "completed"), (11, "cancelled")])
@pytest.mark.parametrize("is_noticed_first", [True, False])
def test_an_outage_of_over_ten_seconds_cancels(
    new_ranked, clock, wait, out_for, status, is_noticed_first
):
    mine, theirs = new_ranked()
    mine.play(2)
    theirs.play(1)
    clock.shift(120 - 3 - out_for - 3)
    for _ in range(3):
        presence.beat()
        clock.shift(1)
    presence.beat()
    clock.shift(out_for + 60)
    if is_noticed_first:
        presence.beat()
    wait(0)
    assert mine.game["status"] == status


def test_a_fourth_win_in_a_day_over_one_account_is_not_rated(win_ranked, wait):
    changes = [win_ranked().game["players"][0]["ratingChange"] for _ in range(4)]
    assert [change is None for change in changes] == [False, False, False, True]
    wait(24 * 60 * 60)
    assert win_ranked().game["players"][0]["ratingChange"] > 0


@pytest.fixture
def held(new_ranked, clock, wait):
    mine, theirs = new_ranked()
    for _ in range(8):
        clock.shift(0.3)
        mine.swap()
    theirs.swap()
    theirs.do("leave")
    assert mine.game["you"]["held"]
    return mine


def judge(staff_client, action):
    chosen = Seat.objects.filter(user__username="member").values_list("pk", flat=True)
    staff_client.post("/admin/matches/seat/", {"action": action, "_selected_action": list(chosen)})


def test_a_held_result_is_rated_once_staff_pass_it(held, staff_client, member):
    assert stats(member)["rating"] == 1000
    judge(staff_client, "pass_results")
    once = stats(member)["rating"]
    judge(staff_client, "pass_results")
    assert stats(member)["rating"] == once > 1000


@pytest.mark.both_databases
def test_voiding_takes_a_game_out_of_everything(win_ranked, staff_client, member, friend, api):
    before = stats(member), stats(friend)
    game = win_ranked()
    judge(staff_client, "void_games")
    assert (stats(member), stats(friend)) == before
    assert (
        api.get("/neo-crush/leaderboard")["entries"]
        == api.get("/neo-crush/season")["entries"]
        == []
    )
    assert game.game["cancelledFor"] == "void"


def test_a_banned_player_keeps_solo_play_and_nothing_with_others(held, staff_client, api):
    judge(staff_client, "ban_players")
    for path, body in [
        (QUEUE, {}),
        ("/neo-crush/games", {"gameType": "multiplayer"}),
        ("/neo-crush/chat/lobby", {"text": "hello"}),
    ]:
        assert api.post(path, body, 403)["code"] == "banned"
    assert api.post("/neo-crush/games", {"gameType": "quick_play"}, 201)["status"] == "active"


@pytest.mark.both_databases
def test_the_queue_pairs_equals_at_once_and_others_as_they_wait(db, wait):
    low, near, high, far = (rated(f"p{each}", each) for each in (1000, 1050, 1400, 1790))
    assert [api.post(QUEUE)["gameId"] for api in (low, high, far)] == [None] * 3
    assert near.post(QUEUE)["gameId"] == low.post(QUEUE)["gameId"] is not None
    found = []
    for _ in range(3):
        wait(4)
        found.append(far.post(QUEUE)["gameId"] and high.post(QUEUE)["gameId"])
        high.post(QUEUE)
    assert [bool(each) for each in found] == [False, False, True]


def test_a_bot_is_offered_after_fifteen_seconds_and_taking_it_leaves_the_queue(api, friend, wait):
    offers = []
    for _ in range(4):
        offers.append(api.post(QUEUE)["offeredBot"])
        wait(5)
    assert offers == [None, None, None, "medium"]
    api.post(
        "/neo-crush/games", {"gameType": "multiplayer", "maxPlayers": 2, "bots": ["medium"]}, 201
    )
    assert Api(friend).post(QUEUE)["gameId"] is None


def test_nobody_is_paired_with_a_lapsed_ticket_or_across_a_block(
    api, friend, stranger, member, wait
):
    Api(stranger).post(QUEUE)
    wait(11)
    Api(friend).send("PUT", f"/neo-crush/players/{member.pk}/block")
    assert api.post(QUEUE)["gameId"] is Api(friend).post(QUEUE)["gameId"] is None


def test_an_absent_challenger_is_called_and_earns_no_wait(new_ranked, wait, member, friend, api):
    for _ in range(2):
        new_ranked()[1].play(1)
        wait(30)
    assert member.notifications.filter(actor=friend, text__startswith="has accepted").count() == 2
    assert api.post(QUEUE)["waitingSince"]


def test_seeking_withdraws_an_unanswered_ranked_challenge(new_game, member, friend, api):
    challenge = new_game(member, "multiplayer", rated=True, opponentId=friend.pk)
    assert api.post(QUEUE)["waitingSince"]
    assert challenge.game["status"] == "cancelled"
