import html
import os
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests import PASSWORD
from tests.live.clients import Program, open_rooms, open_socket, run_out
from tests.processes import eventually
from tests.servers import new_site


def test_the_example_bot_joins_a_room_and_wins(server, settings):
    host, bot = Program(server), Program(server)
    game_id = host.create("multiplayer", maxPlayers=2)
    script = settings.ASSETS_DIR / "docs/example_bot.py"
    command = [sys.executable, script, server.url, bot.name, PASSWORD, game_id]
    options = {"stdout": subprocess.PIPE, "text": True, "env": os.environ | {"no_proxy": "*"}}
    with subprocess.Popen(command, **options) as playing:
        try:
            eventually(lambda: host.game(game_id)["players"][0]["seq"] >= 3)
            run_out(server, game_id)
            said, _ = playing.communicate(timeout=30)
        finally:
            playing.kill()
    winner = host.game(game_id)["players"][0]
    assert said.splitlines() == [f"1. {bot.name}: {winner['score']}", f"2. {host.name}: 0"]


def test_a_watcher_is_counted_and_sent_the_moves_of_the_board_in_focus(server):
    player = Program(server)
    game_id = player.create()
    with player.socket(game_id) as mover:
        with open_socket(server, game_id) as watcher:
            assert mover.next("watchers")["watchers"] == 1
            watcher.send({"type": "watch", "seatId": watcher.game["players"][0]["seatId"]})
            watcher.send({"type": "sync"})
            before = watcher.next("state")["game"]["boards"][0]["board"]
            move, play = mover.swap(), watcher.next("play")
            assert (play["before"], play["steps"]) == (before, move["steps"])
        assert mover.next("watchers")["watchers"] == 0


def test_a_page_hears_its_rooms_and_no_others(server):
    one, other = Program(server), Program(server)
    own_id = one.call("GET", "/auth/me")["id"]
    with open_rooms(server, one.headers) as page:
        page.send({"type": "follow", "room": f"user.{own_id + 1}"})
        assert page.next("error")["code"] == "not_found"
        page.send("{")
        assert page.next("error")["code"] == "bad_message"
        page.follow("lobby")
        page.follow(f"user.{own_id}")
        other.call("POST", "/neo-crush/chat/lobby", {"text": "hello"})
        assert page.next("chat")["chat"]["text"] == "hello"
        other.create("multiplayer", opponentId=own_id)
        assert page.next("changed", lambda message: message["room"] == f"user.{own_id}")
        assert eventually(lambda: one.name in str(other.call("GET", "/neo-crush/lobby")["online"]))


def test_a_block_keeps_each_ones_lines_off_the_others_socket(server):
    one, other, third = programs = [Program(server) for _ in range(3)]
    one.call("PUT", f"/neo-crush/players/{other.call('GET', '/auth/me')['id']}/block")
    with ExitStack() as stack:
        pages = [stack.enter_context(open_rooms(server, each.headers)) for each in programs]
        for page in pages:
            page.follow("lobby")
        for each in programs:
            each.call("POST", "/neo-crush/chat/lobby", {"text": "hello"})
        for page, heard in zip(pages, [(one, third), (other, third), programs], strict=True):
            assert [page.next("chat")["chat"]["name"] for _ in heard] == [p.name for p in heard]


def ranked_game(one, other):
    one.call("POST", "/neo-crush/queue")
    other.call("POST", "/neo-crush/queue")
    game_id = eventually(lambda: one.call("POST", "/neo-crush/queue")["gameId"])
    eventually(lambda: one.game(game_id)["status"] == "active")
    return game_id


def test_a_ranked_board_reaches_no_watcher_at_once(server):
    one, other = Program(server), Program(server)
    game_id = ranked_game(one, other)
    with one.socket(game_id) as mover, other.socket(game_id) as rival:
        with open_socket(server, game_id) as watcher:
            seat_id = next(p["seatId"] for p in mover.game["players"] if p["name"] == one.name)
            for spy in (rival, watcher):
                spy.send({"type": "watch", "seatId": seat_id})
            before, move = list(mover.game["you"]["board"]), mover.swap()
            new_row = next(row for row in move["board"] if row not in before)
            rival.swap()
            other.do(game_id, "leave")
            while '"finished"' not in (text := watcher.connection.recv(30)):
                assert new_row not in text
        assert mover.next("finished")["game"]["players"][0]["ratingChange"] > 0


@pytest.mark.needs_services
def test_a_ranked_game_is_played_across_two_processes_and_outlives_one(tmp_path):
    with new_site(tmp_path, CROSSHOC_RATE_LIMITS="off") as site:
        with site.serve("--no-tasks") as first, site.serve("--no-tasks") as second:
            one, other = Program(first), Program(second)
            game_id = ranked_game(one, other)
            with one.socket(game_id) as mine, other.socket(game_id) as theirs:
                theirs.sees_score(mine.swap()["score"])
                theirs.swap()
                first.process.kill()
                one.server = second
                one.do(game_id, "leave")
                winner, loser = theirs.next("finished")["game"]["players"]
        assert (winner["name"], winner["ratingChange"]) == (other.name, -loser["ratingChange"])


def test_a_region_comes_whole_and_then_by_its_new_lines(server):
    host = Program(server)
    name = html.unescape(
        re.search(r'id="live" name="(.*?)"', server.get("/neo-crush/lobby").text)[1]
    )
    with open_rooms(server) as page:
        page.send({"type": "show", "region": name})
        lines = page.next("region")["lines"]
        assert "Open rooms" in "".join(lines)
        room = host.create("multiplayer")
        while room not in "".join(lines):
            sent = page.next("region")["lines"]
            lines = [lines[each] if isinstance(each, int) else each for each in sent]
        assert ("Open rooms" in "".join(lines), "Open rooms" in str(sent)) == (True, False)

        page.send({"type": "show", "region": name.replace("lobby_region", "calls_region")})
        assert "calls_region" in page.next("gone")["region"]


def test_a_player_is_called_to_a_ranked_game(server):
    one, other = Program(server), Program(server)
    with open_rooms(server, one.headers) as page:
        page.follow(f"user.{one.call('GET', '/auth/me')['id']}")
        for each in (one, other):
            each.call("POST", "/neo-crush/queue")
        called_to = page.next("game")["gameId"]
    assert other.call("POST", "/neo-crush/queue")["gameId"] == called_to
