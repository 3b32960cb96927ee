"""The socket messages of the released docs/api.md, and its example program."""

import subprocess
import sys
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.processes import eventually
from tests.promises import release
from tests.promises.answers import differences
from tests.promises.release import PASSWORD, SEEN, browser_of, call, links_on, submit
from tests.promises.released.example_bot import find_swap
from tests.promises.sockets import open_socket

pytestmark = pytest.mark.slow

GAMES = "/neo-crush/games"
MOVE = {"seq", "legal", "steps", "bonus", "score", "board", "reshuffled", "endsAt"}
STEP = {"cleared", "fired", "forged", "points", "refill"}
ADA, BEN, CLEO, DORA = 1, 2, 3, 4


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sockets")
    with release.upgraded(folder, CROSSHOC_RATE_LIMITS="off") as site:
        with site.serve("--no-tasks") as server:
            # At once, since a contest is cancelled if a busy machine stalls its server for long.
            with open_socket(server, f"neo-crush/games/{SEEN['contest']}") as watcher:
                server.late_boards = watcher.next("boards")["boards"]
            yield server
        assert "Traceback" not in server.output, server.output


@pytest.fixture
def connect(server):
    with ExitStack() as sockets:
        yield lambda *where, **options: sockets.enter_context(
            open_socket(server, *where, **options)
        )


@pytest.fixture
def sit(connect):
    """A game's socket, with the `game` of its first message."""

    def sit(game_id, name=None):
        socket = connect(f"neo-crush/games/{game_id}", name)
        socket.game = socket.next("state")["game"]
        return socket

    return sit


def assert_same_as_over_http(server, name, game):
    """The OpenAPI document holds the route to its fields, and the route holds the socket."""
    asked = call(server, name, "GET", f"{GAMES}/{game['id']}")
    assert list(differences(asked | {"serverTime": game["serverTime"]}, game)) == []


def test_a_swap_reaches_its_player_the_rival_and_a_watcher(server, sit):
    ada, ben, watcher = (sit(SEEN["battle"], name) for name in ("ada", "ben", None))
    assert_same_as_over_http(server, "ada", ada.game)
    assert ada.next("watchers", watchers=1)
    you = ada.game["you"]
    [seat_id] = [each["seatId"] for each in ada.game["players"] if each["userId"] == ADA]
    watcher.send("watch", seatId=seat_id)
    watcher.send("sync")
    assert watcher.next("state")["game"]["you"] is None

    swap = {"seq": you["seq"] + 1, **find_swap(you["board"])}
    ada.send("swap", **swap)
    move = ada.next("move", seq=swap["seq"], legal=True)
    assert (move.keys() >= MOVE, move["steps"][0].keys() >= STEP) == (True, True)
    fields = {name: move[name] for name in MOVE - {"endsAt"}}
    assert watcher.next("play", seatId=seat_id, before=you["board"], **swap | fields)
    scores = ben.next("leaderboard")
    assert scores.keys() >= {"players", "teams", "boards", "version"}
    assert move["score"] in [player["score"] for player in scores["players"]]
    assert move["board"] in [each["board"] for each in scores["boards"]]

    ada.send("swap", **swap)
    assert ada.next("move", **fields)
    answer = call(server, "ada", "POST", f"{GAMES}/{SEEN['battle']}/moves", swap)
    assert list(differences(answer, move)) == []


@pytest.mark.parametrize(
    ("name", "change", "code"),
    [
        ("ben", {"seq": "next"}, "bad_message"),
        ("ben", {"to": [5, 5]}, "bad_swap"),
        ("ben", {"seq": 99}, "bad_seq"),
        (None, {}, "not_playing"),
    ],
)
def test_an_error_has_its_code_and_leaves_the_socket_open(server, sit, name, change, code):
    game = call(server, "ben", "POST", GAMES, {"gameType": "quick_play"})
    socket = sit(game["id"], name)
    socket.send("swap", **{"seq": 1, "from": [0, 0], "to": [0, 1]} | change)
    assert socket.next("error", code=code)["message"]
    socket.send("sync")
    assert socket.next("state")["game"]["id"] == game["id"]


def test_a_room_tells_of_who_joins_and_of_its_end(server, sit):
    room = call(server, "ada", "POST", GAMES, {"gameType": "multiplayer"})["id"]
    socket = sit(room, "ada")
    call(server, "ben", "POST", f"{GAMES}/{room}/join")
    assert_same_as_over_http(server, "ada", socket.next("room")["game"])
    for name in ("ben", "ada"):
        call(server, name, "POST", f"{GAMES}/{room}/leave")
    assert socket.next("finished")["game"]["status"] == "cancelled"


def test_a_contests_watcher_gets_its_boards_in_a_message_of_their_own(server):
    """How late they are is tested in neocrush/play/test_watching.py."""
    assert [(each["seq"], len(each["board"])) for each in server.late_boards] == [(2, 8), (2, 8)]


def test_voice_signals_pass_between_players(server, sit):
    room = call(server, "ada", "POST", GAMES, {"gameType": "multiplayer"})["id"]
    call(server, "ben", "POST", f"{GAMES}/{room}/join")
    ada, ben, outsider = (sit(room, name) for name in ("ada", "ben", "cleo"))
    peers = []
    for socket in (ada, ben):
        socket.send("voice", signal="join", channel="game")
        peers.append(socket.next("voice", signal="ready", iceServers=[])["peer"])
    assert ada.next("voice", signal="join", peer=peers[1])
    ada.send("voice", signal="offer", to=peers[1], sdp="v=0")
    assert ben.next("voice", signal="offer", peer=peers[0], sdp="v=0")
    ben.send("voice", signal="answer", to=peers[0], sdp="v=1")
    assert ada.next("voice", signal="answer", peer=peers[1], sdp="v=1")
    ben.send("voice", signal="leave")
    assert ada.next("voice", signal="leave", peer=peers[1])
    outsider.send("voice", signal="join", channel="game")
    assert outsider.next("voice", signal="refused")


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": "Bearer wrong"},
        {"Cookie": f"sessionid={SEEN['sessions']['ada']}", "Origin": "http://other.example.test"},
    ],
    ids=["bad token", "foreign origin"],
)
def test_a_handshake_is_refused_with_403(connect, headers):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"neo-crush/games/{SEEN['battle']}", additional_headers=headers)


def test_signing_out_closes_a_socket_with_1008(server, connect):
    socket = connect("live", "curator")
    socket.send("ping")
    socket.next("pong")
    call(server, "curator", "POST", "/auth/logout")
    with pytest.raises(ConnectionClosed, match="1008"):
        socket.next("nothing")


def following(socket, *rooms):
    for room in rooms:
        socket.send("follow", room=room)
        socket.next("following", room=room)
    return socket


def test_every_kind_of_room_can_be_followed(server, connect):
    cup, *_ = call(server, "ben", "GET", "/neo-crush/tournaments")["tournaments"]
    teams = next(game for game, mode in SEEN["finished"].items() if mode.endswith("teams"))
    players = call(server, "ben", "GET", f"{GAMES}/{teams}")["players"]
    [team] = [each["team"] for each in players if each["userId"] == BEN]
    rooms = f"""lobby tournament.{cup["id"]} players.{teams} team.{teams}.{team} leaderboards
    watchers.{SEEN["contest"]} club.1 clubhouse.1 guild.1 mentoring.1 user.{BEN}"""
    socket = following(connect("live", "ben"), *rooms.split())
    socket.send("follow", room=f"user.{ADA}")
    assert socket.next("error")["room"] == f"user.{ADA}"


def test_a_room_hears_what_is_said_and_what_staff_hide(server, connect):
    socket = following(connect("live"), "lobby")
    message = call(server, "ben", "POST", "/neo-crush/chat/lobby", {"text": "Good luck"})
    assert socket.next("chat", chat=message)
    call(server, "ada", "POST", f"/neo-crush/messages/{message['id']}/report")
    with browser_of(server, "staff") as staff:
        messages = links_on(staff.get("/admin/"))["Messages"]
    submit(server, "staff", messages, action="hide", _selected_action=message["id"])
    assert socket.next("unsaid", id=message["id"])


def test_a_member_hears_of_a_challenge_a_block_and_a_changed_lobby(server, connect):
    socket = following(connect("live", "cleo"), f"user.{CLEO}", "lobby")
    assert socket.next("unread")["unread"] > 0
    game = call(server, "ada", "POST", GAMES, {"gameType": "multiplayer", "opponentId": CLEO})
    assert "ada" in socket.next("notification", url=f"{GAMES}/{game['id']}")["text"]
    call(server, "cleo", "PUT", f"/neo-crush/players/{DORA}/block")
    assert socket.next("blocked")
    call(server, "ada", "POST", GAMES, {"gameType": "multiplayer"})
    assert socket.next("changed", room="lobby")


def test_the_released_example_bot_plays_a_battle(server):
    wish = {"gameType": "multiplayer", "maxPlayers": 2, "timeLimit": 1800}
    room = call(server, "ben", "POST", GAMES, wish)["id"]
    login = {"username": "dora", "password": PASSWORD}
    token = server.request("POST", "/api/auth/login", json=login).json()["token"]
    command = [sys.executable, release.FOLDER / "example_bot.py", server.url, *login.values(), room]
    bot = subprocess.Popen(command, stdout=subprocess.PIPE, env={"no_proxy": "*"}, text=True)

    def has_scored():
        return any(p["score"] for p in call(server, "ben", "GET", f"{GAMES}/{room}")["players"])

    try:
        eventually(lambda: bot.poll() is not None or has_scored())
        # Both resign, so that nobody waits for the clock.
        call(server, "ben", "POST", f"{GAMES}/{room}/leave")
        server.request(
            "POST", f"/api{GAMES}/{room}/leave", headers={"Authorization": f"Bearer {token}"}
        )
        assert bot.communicate(timeout=30)[0].startswith("1. dora: ")
    finally:
        bot.kill()
