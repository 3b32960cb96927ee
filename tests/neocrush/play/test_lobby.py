import pytest
from pytest_django.asserts import assertContains, assertNotContains

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import presence, rooms, screens
from tests.factories import Api

LOBBY = "/neo-crush/lobby"


def listed(api, what):
    return [game["id"] for game in api.get(LOBBY)[what]]


def test_the_lobby_lists_public_rooms_and_games(new_game, new_battle, member, friend, visitor_api):
    battle, _ = new_battle()
    new_battle(private=True)
    room = new_game(member, "multiplayer")
    new_game(member, "multiplayer", private=True)
    new_game(member, "multiplayer", opponentId=friend.pk)
    assert (listed(visitor_api, "rooms"), listed(visitor_api, "games")) == ([room.id], [battle.id])


def test_a_room_stays_listed_only_while_somebody_waits_in_it(new_game, member, wait, api):
    room = new_game(member, "multiplayer")
    wait(121)
    with presence.attending(f"playing.{room.id}", member):
        presence.beat()
        assert listed(api, "rooms") == [room.id]
        assert api.get(LOBBY)["online"] == [{"userId": member.pk, "name": "member"}]
    presence.beat()
    assert listed(api, "rooms") == api.get(LOBBY)["online"] == []


def test_a_challenge_is_for_its_invitee_who_may_decline(new_game, view, member, friend, stranger):
    mine = new_game(member, "multiplayer", opponentId=friend.pk)
    assert view(mine, stranger).do("join", status=403)["code"] == "not_invited"
    mine.do("bots", {"strength": "easy"}, 409)
    view(mine, stranger).do("decline", status=404)
    assert listed(Api(friend), "invitations") == [mine.id]
    view(mine, friend).do("decline", status=204)
    assert (mine.game["cancelledFor"], listed(Api(friend), "invitations")) == ("declined", [])


def test_an_unanswered_challenge_lapses(new_game, member, friend, wait, member_client):
    theirs = new_game(friend, "multiplayer", opponentId=member.pk)
    assertContains(member_client.get("/neo-crush/puzzles"), "challenges you")
    wait(600)
    assertNotContains(member_client.get("/neo-crush/puzzles"), "challenges you")
    assert theirs.game["status"] == "cancelled"


def test_a_block_keeps_challenges_and_joins_away(new_game, view, member, friend, api):
    room = new_game(member, "multiplayer")
    api.send("PUT", f"/neo-crush/players/{friend.pk}/block")
    assert view(room, friend).do("join", status=403)["code"] == "blocked"
    Api(friend).post("/neo-crush/games", {"gameType": "multiplayer", "opponentId": member.pk}, 422)
    assert listed(Api(friend), "rooms") == []


def test_a_block_redraws_an_open_lobby(new_game, member, friend, member_client, monkeypatch):
    room, sent = new_game(friend, "multiplayer"), []
    screen = screens.Screen(member_client.get(LOBBY).context["live"].name)
    screen.watchers.add(page := screens.Watcher(member.pk, sent.append))
    screen.draw()
    assert room.id in page.shown

    def deliver(events):
        if screen.topic in events:
            screen.hear(events[screen.topic])

    # No hub runs in this process.
    monkeypatch.setattr(rooms, "coalesce_on_commit", deliver)
    member_client.post(f"/neo-crush/players/{friend.pk}/mute")
    assert not screen.is_stale
    member_client.post(f"/neo-crush/players/{friend.pk}/block")
    assert screen.is_stale
    screen.draw()
    assert (room.id in page.shown, len(sent)) == (False, 2)


def test_a_rematch_keeps_the_players_and_a_running_total(new_battle, wait, view, stranger):
    mine, theirs = new_battle(timeLimit=30)
    mine.do("rematch", status=409)
    first = mine.play(2)["score"]
    wait(31)
    view(mine, stranger).do("rematch", status=403)
    again = mine.do("rematch")
    assert theirs.do("rematch")["id"] == again["id"] == mine.game["rematchId"]
    wait(3)
    mine = type(mine)(mine.api, again["id"], mine.clock)
    second = mine.play(1)["score"]
    assert mine.game.items() >= {"round": 2, "timeLimit": 30}.items()
    assert mine.game["players"][0].items() >= {"score": second, "total": first + second}.items()


@pytest.mark.parametrize(
    "page", ["lobby", "leaderboards?by=best&seconds=x", "season?division=9", "tournaments?page=x"]
)
def test_live_pages_open_for_all_whatever_their_address_says(page, client, member_client):
    for each in (client, member_client):
        assertContains(each.get(f"/neo-crush/{page}"), "<live-region", status_code=200)


def test_the_own_row_follows_the_leaders(win_ranked, friend, client, monkeypatch):
    win_ranked()
    monkeypatch.setattr("neocrush.ranked.views.LENGTHS", [1])
    page = client.get("/neo-crush/leaderboards").text
    assert ("<b>member</b>" in page, "<b>friend</b>" in page) == (True, False)
    client.force_login(friend)
    assertContains(client.get("/neo-crush/leaderboards"), '<b class="place">2</b>')


def test_a_member_has_one_challenge_to_each_and_one_listed_room(new_game, member, friend, api):
    *_, challenge = [new_game(friend, "multiplayer", opponentId=member.pk) for _ in range(3)]
    opened = [new_game(friend, "multiplayer").id for _ in range(3)]
    assert listed(api, "invitations") == [challenge.id]
    assert len(set(listed(api, "rooms")) & set(opened)) == 1
    api.send("PUT", f"/neo-crush/players/{friend.pk}/block")
    assert listed(api, "invitations") == []


def test_a_banned_hosts_room_is_shut(new_game, view, member, friend, stranger):
    room = new_game(member, "multiplayer")
    view(room, friend).do("join")
    User.objects.filter(pk=member.pk).update(is_banned=True)
    assert listed(Api(), "rooms") == []
    view(room, stranger).do("join", status=403)
    room.do("start", status=403)


def test_whoever_outlasts_every_rival_may_stop_and_has_won(new_battle):
    mine, theirs = new_battle()
    theirs.play(2)
    theirs.do("leave")
    assert (
        mine.do("leave")["players"][0].items() >= {"name": "member", "ending": "declared"}.items()
    )


def test_bots_of_one_strength_have_different_names(new_game, member):
    players = new_game(member, "multiplayer", bots=["easy", "hard", "easy"]).game["players"]
    assert [each["name"] for each in players[1:]] == ["Easy bot", "Hard bot", "Easy bot 2"]


@pytest.mark.parametrize("terms", [{"rated": True}, {}, {"mode": "turns"}])
def test_challenges_that_cross_make_one_game(new_game, member, friend, terms):
    mine = new_game(member, "multiplayer", opponentId=friend.pk, **terms)
    theirs = new_game(friend, "multiplayer", opponentId=member.pk, **terms)
    assert theirs.id == mine.id
    assert mine.game["startsAt"]


def test_a_challenge_on_other_terms_accepts_nothing(new_game, member, friend):
    ranked = new_game(member, "multiplayer", opponentId=friend.pk, rated=True)
    assert new_game(friend, "multiplayer", opponentId=member.pk).id != ranked.id


def test_a_game_to_watch_is_listed_by_its_players_names(new_battle, client):
    new_battle()
    assertContains(client.get("/neo-crush/lobby"), "<b>member, friend</b>")
