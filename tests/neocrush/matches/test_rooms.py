import secrets
from hashlib import sha256

import pytest
from django.db.models import F

from neocrush.matches.models import Match
from tests.neocrush.conftest import GAMES


def names(game):
    return [player["name"] for player in game["players"]]


def test_quick_play_starts_at_once_and_keeps_its_seed_secret(solo, member):
    game, seed = solo.game, Match.objects.get().seed
    expected = {"gameType": "quick_play", "mode": "practice", "status": "active", "maxPlayers": 1}
    assert game.items() >= (expected | {"timeLimit": 120}).items()
    assert game["startsAt"] == "2026-11-18T12:00:00.000Z"
    assert (
        game["you"].items() >= {"seq": 0, "score": 0, "endsAt": "2026-11-18T12:02:00.000Z"}.items()
    )
    assert game["players"][0].items() >= {"userId": member.pk, "rank": 1, "gemsMatched": 0}.items()
    assert game["seedHash"] == sha256(seed.encode()).hexdigest()
    assert seed not in str(game)


def test_each_game_draws_a_long_seed_of_its_own(new_game, member, monkeypatch):
    monkeypatch.setattr("neocrush.matches.services.secrets", secrets)
    one, other = (Match.objects.get(pk=new_game(member).id).seed for _ in range(2))
    assert (one == other, len(bytes.fromhex(one))) == (False, 32)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "gameType"),
        ({"gameType": "tournament", "maxPlayers": 1}, "maxPlayers"),
        ({"gameType": "quick_play", "mode": "daily", "hints": True}, "hints"),
        ({"gameType": "quick_play", "mode": "battle"}, "mode"),
        ({"gameType": "multiplayer", "mode": "speed"}, "mode"),
        ({"gameType": "multiplayer", "mode": "teams", "maxPlayers": 5}, "maxPlayers"),
        ({"gameType": "multiplayer", "rated": True}, "rated"),
        ({"gameType": "multiplayer", "rated": True, "opponentId": 1, "timeLimit": 60}, "rated"),
        ({"gameType": "multiplayer", "opponentId": 10**9}, "opponentId"),
        ({"gameType": "multiplayer", "maxPlayers": 1}, "maxPlayers"),
        ({"gameType": "multiplayer", "maxPlayers": 9}, "maxPlayers"),
        ({"gameType": "multiplayer", "hints": True}, "hints"),
        ({"gameType": "quick_play", "mode": "puzzle", "challenge": "0"}, "challenge"),
        ({"gameType": "quick_play", "mode": "level"}, "challenge"),
        ({"gameType": "quick_play", "bots": ["easy"]}, "bots"),
        ({"gameType": "multiplayer", "bots": ["unbeatable"]}, "bots"),
        ({"gameType": "multiplayer", "maxPlayers": 2, "bots": ["easy", "easy"]}, "bots"),
        ({"gameType": "quick_play", "timeLimit": 9}, "timeLimit"),
        ({"gameType": "quick_play", "timeLimit": 1801}, "timeLimit"),
        ({"gameType": "quick_play", "timeLimit": True}, "timeLimit"),
    ],
)
def test_a_game_that_is_not_on_offer_is_refused(api, body, field):
    assert list(api.post(GAMES, body, 422)["fields"]) == [field]
    assert not Match.objects.exists()


def test_a_full_room_counts_down_and_deals_everyone_one_board(new_game, view, wait, member, friend):
    mine = new_game(member, "multiplayer", maxPlayers=2)
    joined = view(mine, friend).do("join")
    assert (joined["status"], joined["you"]) == ("waiting", None)
    assert joined["startsAt"] == "2026-11-18T12:00:03.000Z"
    wait(2.9)
    assert mine.game["status"] == "waiting"
    wait(0.1)
    assert mine.game["status"] == "active"
    assert mine.game["you"]["board"] == view(mine, friend).game["you"]["board"]


def test_only_the_host_starts_and_only_with_a_rival(new_game, view, member, friend, stranger):
    mine = new_game(member, "multiplayer")
    assert mine.game["maxPlayers"] == 4
    assert mine.do("start", status=409)["code"] == "too_few_players"
    view(mine, friend).do("join")
    view(mine, friend).do("start", status=403)
    view(mine, stranger).do("start", status=403)
    assert mine.do("start")["startsAt"]


def test_joining_twice_takes_one_seat(new_game, view, member, friend):
    theirs = view(new_game(member, "multiplayer"), friend)
    theirs.do("join")
    assert names(theirs.do("join")) == ["member", "friend"]


def test_nobody_joins_a_full_or_running_game(new_game, view, wait, member, friend, stranger):
    mine = new_game(member, "multiplayer")
    view(mine, friend).do("join")
    mine.do("start")
    wait(3)
    assert view(mine, stranger).do("join", status=409)["code"] == "already_started"
    assert view(new_game(member), stranger).do("join", status=409)["code"] == "game_full"


def test_a_leaving_host_hands_over_and_stops_the_countdown(new_game, view, wait, member, friend):
    mine = new_game(member, "multiplayer", maxPlayers=2)
    view(mine, friend).do("join")
    mine.do("leave")
    wait(5)
    game = view(mine, friend).game
    assert (game["status"], game["hostId"], names(game)) == ("waiting", friend.pk, ["friend"])


def test_a_room_closes_when_empty_or_long_idle(new_game, wait, member):
    assert new_game(member, "multiplayer").do("leave")["status"] == "cancelled"
    idle = new_game(member, "multiplayer")
    wait(2 * 60 * 60)
    assert idle.game["status"] == "cancelled"


def test_a_game_that_cannot_begin_holds_up_no_other(new_game, solo, member, wait):
    broken = Match.objects.filter(pk=new_game(member, "multiplayer").id)
    broken.update(rules_version=99, starts_at=F("created_at"), due_at=F("created_at"))
    with pytest.RaisesGroup(pytest.RaisesExc(ValueError, match="version 99")):
        wait(130)
    assert solo.game["status"] == "completed"


def test_anyone_may_watch_a_public_game_but_has_no_board_of_their_own(new_battle, view, stranger):
    mine, _ = new_battle()
    assert view(mine).game["you"] is view(mine, stranger).game["you"] is None
    assert names(view(mine).game) == ["member", "friend"]


def test_a_private_game_is_not_there_for_others(new_battle, view, stranger, wait, member):
    mine, _ = new_battle(private=True)
    outsider = view(mine, stranger)
    outsider.api.get(mine.path, 404)
    outsider.do("leave", status=404)
    outsider.do("moves", {"seq": 1, "from": [0, 0], "to": [0, 1]}, status=404)
    wait(121)
    outsider.api.get(f"{mine.path}/replay", 404)
    assert outsider.api.get(f"{GAMES}/history/{member.pk}") == {"games": []}


def test_a_pause_hides_the_board_and_stops_the_clock(solo, wait):
    first = solo.play(1)
    assert solo.do("pause")["you"]["board"] is None
    swap = {"seq": 2, "from": [0, 0], "to": [0, 1]}
    assert solo.do("moves", swap, 409)["code"] == "not_playing"
    wait(3600)
    you = solo.do("resume")["you"]
    assert (you["board"], you["endsAt"]) == (first["board"], "2026-11-18T13:02:00.000Z")
    assert solo.play(1)["streak"] == 1


def test_only_a_running_solo_game_pauses_and_only_a_paused_one_resumes(solo, new_battle):
    solo.do("resume", status=409)
    new_battle()[0].do("pause", status=409)
    solo.do("pause")
    solo.do("pause", status=409)
