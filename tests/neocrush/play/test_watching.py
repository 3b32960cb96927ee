import json
from uuid import UUID

from pytest_django.asserts import assertContains, assertNotContains

from neocrush.matches import delay


def boards_of(game):
    return [each["board"] for each in game["boards"]]


def test_a_casual_games_boards_are_live_for_rivals_and_watchers(new_battle, view):
    mine, theirs = new_battle()
    board = mine.play(1)["board"]
    assert boards_of(theirs.game)[0] == boards_of(view(mine).game)[0] == board


def test_a_contests_scores_are_live_and_its_boards_30_seconds_late(new_ranked, view, wait, client):
    mine, theirs = new_ranked()
    watcher, first = view(mine), mine.game["you"]["board"]
    theirs.play(1)
    move = mine.play(1)
    assert watcher.game["players"][0]["score"] == move["score"]
    assert boards_of(watcher.game) == []
    wait(29.9)
    assert boards_of(watcher.game)[0] == first
    wait(0.1)
    assert boards_of(watcher.game)[0] == move["board"]
    assertContains(client.get(f"/neo-crush/games/{mine.id}"), move["board"][3])
    assert boards_of(theirs.game) == []


def test_no_other_route_gives_a_contests_board_away(new_ranked, view, client, staff_client, member):
    mine, theirs = new_ranked()
    before, after = mine.game["you"]["board"], mine.play(1)["board"]
    new_row = next(row for row in after if row not in before)
    assertContains(mine.api.client.get(f"/api{mine.path}"), new_row)
    pages = [f"/neo-crush/games/{mine.id}{end}" for end in ("", "/replay", "/result")]
    routes = [f"/api{mine.path}{end}" for end in ("", "/replay", "/frames", "/review")]
    routes += [f"/api{mine.path}/review/1?swap=0001", f"/api/neo-crush/games/history/{member.pk}"]
    seat_page = f"/admin/matches/seat/{mine.game['players'][0]['seatId']}/change/"
    for visitor in (client, theirs.api.client, staff_client):
        for address in [*pages, *routes, seat_page, "/neo-crush/lobby", "/api/neo-crush/lobby"]:
            response = visitor.get(address)
            assertNotContains(response, new_row, status_code=response.status_code)


def test_watchers_sockets_are_fed_each_move_once_it_is_old_enough(new_ranked, wait, monkeypatch):
    mine, theirs = new_ranked()
    theirs.play(1)
    move, sent = mine.play(1), []
    monkeypatch.setattr(delay.hub, "publish_here", lambda _, event: sent.append(event))
    for seconds in (27, 1, 1.5, 0.5, 1):
        wait(seconds)
        delay.feed([UUID(mine.id)])
    assert [len(event["moments"]) for event in sent] == [0, 1, 1]
    assert json.loads(sent[-1]["moments"][0][1])["steps"] == move["steps"]
