import pytest

from neocrush.matches.computer import move_due_bots
from tests import boards
from tests.factories import Api, make_user


def by_name(game, field):
    return {player["name"]: player[field] for player in game["players"]}


@pytest.fixture
def turns(new_battle, member):
    """The player whose turn it is, and the other."""
    mine, theirs = new_battle(mode="turns")
    return (mine, theirs) if mine.game["turn"]["userId"] == member.pk else (theirs, mine)


def test_a_turn_is_one_players_and_its_board_is_everyones(turns):
    first, second = turns
    assert first.game["turn"]["endsAt"] == "2026-11-18T12:00:23.000Z"
    assert second.swap(status=409)["code"] == "not_your_turn"
    mover = first.game["turn"]["userId"]
    assert not first.swap(boards.miss)["legal"]
    assert first.game["turn"]["userId"] == mover
    while first.game["turn"]["userId"] == mover:
        move = first.play(1)
    assert second.game["you"].items() >= {"board": move["board"], "score": 0}.items()


@pytest.mark.both_databases
def test_a_match_of_ten_turns_each_verifies_and_replays(turns, wait, view):
    tables = {table.api.get("/auth/me")["id"]: table for table in turns}
    numbers = set()
    while turn := turns[0].game["turn"]:
        numbers.add((turn["userId"], turn["number"]))
        tables[turn["userId"]].play(1)
    wait(1)
    game = turns[0].game
    assert (game["status"], len(numbers)) == ("completed", 20)
    turns[0].verify()
    frames = turns[0].api.get(f"{turns[0].path}/frames")
    assert frames["total"] == len(frames["frames"]) == sum(by_name(game, "seq").values())
    assert frames["frames"][-1]["board"] == game["you"]["board"]
    assert len(turns[1].api.get(f"{turns[1].path}/review")["moments"]) == 3


def test_three_lapsed_turns_forfeit_even_with_nobody_connected(turns, wait):
    absent, present = turns
    for _ in range(2):
        wait(20.5)
        own = present.game["turn"]["userId"]
        while present.game["turn"]["userId"] == own:
            present.play(1)
    wait(20.5)
    assert [p["ending"] for p in absent.game["players"]] == ["declared", "resigned"]
    absent.verify()


def test_a_resent_turn_is_answered_again_and_a_late_one_is_refused(turns, clock):
    first, second = turns
    swap = {"seq": 1, **boards.legal_swap(first.game["you"]["board"])}
    assert first.do("moves", swap) == first.do("moves", swap)
    mover = first if first.game["turn"]["isExtraMove"] else second
    clock.shift(20.1)
    assert mover.swap(status=409)["code"] == "not_your_turn"


def test_the_others_play_on_when_one_of_three_leaves(new_game, view, wait, member, friend):
    mine = new_game(member, "multiplayer", mode="turns", maxPlayers=3, bots=["easy"])
    view(mine, friend).do("join")
    wait(3)
    view(mine, friend).do("leave")
    while turn := mine.game["turn"]:
        assert turn["userId"] != friend.pk
        mine.play(1) if turn["userId"] else wait(6) or move_due_bots()
    assert by_name(mine.game, "ending") == {
        "member": "moves",
        "Easy bot": "moves",
        "friend": "resigned",
    }
    mine.verify()


@pytest.fixture
def four(new_game, view, member, db):
    mine = new_game(member, "multiplayer", mode="teams", maxPlayers=6)
    others = [view(mine, make_user(name)) for name in ("ann", "bob", "cy")]
    for other in others:
        other.do("join")
    return [mine, *others]


def test_teams_fill_evenly_and_start_only_when_even(four):
    mine, ann, *_ = four
    assert by_name(mine.game, "team") == {"member": 1, "ann": 2, "bob": 1, "cy": 2}
    ann.do("team")
    assert mine.do("start", status=409)["code"] == "too_few_players"
    assert four[3].do("team", status=409)["code"] == "game_full"
    ann.do("team")
    mine.do("start")
    ann.do("team", status=409)


def test_the_combined_score_decides_and_a_team_shares_its_rank(four, wait):
    mine, ann, _, cy = four
    mine.do("start")
    wait(3)
    best = mine.play(2)["score"]
    other = ann.play(2)["score"] + cy.play(1)["score"]
    wait(125)
    assert [team["score"] for team in mine.game["teams"]] == [best, other]
    assert by_name(mine.game, "rank") == {"ann": 1, "cy": 1, "member": 2, "bob": 2}


def test_team_chat_is_for_the_team_alone(four, wait):
    mine, ann, bob, _ = four
    room = f"/neo-crush/chat/team.{mine.id}.1"
    mine.api.get(room, 404)
    mine.do("start")
    wait(3)
    mine.api.post(room, {"text": "left side"}, 201)
    assert bob.api.get(room)["messages"][0]["text"] == "left side"
    ann.api.get(room, 404)
    ann.api.post(room, {"text": "spy"}, 404)
    Api().get(room, 404)


def test_a_rematch_of_teams_that_one_declines_is_called_off_and_the_others_hear(
    new_game, view, wait, member
):
    others = [make_user(f"player{n}") for n in range(3)]
    table = new_game(member, "multiplayer", mode="teams", maxPlayers=4, timeLimit=30)
    for other in others:
        view(table, other).do("join")
    wait(3)
    wait(31)
    room = f"/neo-crush/games/{table.do('rematch')['id']}"
    Api(others[0]).post(f"{room}/join")
    Api(others[1]).post(f"{room}/decline", status=204)
    assert Api(member).get(room)["cancelledFor"] == "declined"
    for waiting in (member, others[0]):
        assert str(waiting.notifications.latest("id")).startswith("player1 declined")
