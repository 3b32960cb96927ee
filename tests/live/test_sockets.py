from contextlib import ExitStack, suppress
from uuid import uuid4

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests import PASSWORD, boards
from tests.live.clients import Program, close_code, open_socket, run_out
from tests.processes import eventually, http_client


@pytest.fixture(scope="module")
def player(server):
    return Program(server)


@pytest.mark.both_databases
def test_a_battle_of_eight_from_room_to_result(server):
    host, *guests = programs = [Program(server) for _ in range(8)]
    game_id = host.create("multiplayer", maxPlayers=8)
    with ExitStack() as stack:
        watcher = stack.enter_context(open_socket(server, game_id))
        sockets = [stack.enter_context(program.socket(game_id)) for program in programs]
        for guest in guests:
            guest.do(game_id, "join")
        assert len({str(s.next("state")["game"]["you"]["board"]) for s in sockets}) == 1
        assert watcher.next("state")["game"]["you"] is None

        scores = [
            [socket.swap() for _ in range(n + 1)][-1]["score"] for n, socket in enumerate(sockets)
        ]
        watcher.sees_score(max(scores))

        run_out(server, game_id)
        finals = [socket.next("finished")["game"] for socket in sockets]
        assert [final["you"]["score"] for final in finals] == scores
        assert [p["score"] for p in watcher.next("finished")["game"]["players"]] == sorted(scores)[
            ::-1
        ]
    assert server.site.run("verify_game", game_id).returncode == 0


def test_a_game_resumes_on_a_new_socket_and_ends_with_nobody_connected(server):
    player = Program(server)
    game_id = player.create()
    with player.socket(game_id) as socket:
        move = socket.swap()
    with player.socket(game_id) as socket:
        assert socket.game["you"].items() >= {"seq": 1, "board": move["board"]}.items()
    run_out(server, game_id)
    # The statistics, and not the game, so that only the server's scheduler can have ended it.
    stats = f"/neo-crush/stats/{move['userId']}"
    assert eventually(lambda: player.call("GET", stats)["totalScore"]) == move["score"]


def test_a_swap_sent_twice_is_answered_twice_and_a_rest_move_reaches_the_socket(player):
    game_id = player.create()
    with player.socket(game_id) as socket:
        swap = {"type": "swap", "seq": 1, **boards.legal_swap(socket.game["you"]["board"])}
        socket.send(swap)
        socket.send(swap)
        first = socket.next("move")
        assert socket.next("move") == first
        second = player.do(game_id, "moves", {"seq": 2, **boards.legal_swap(first["board"])})
        assert socket.sees_score(second["score"])["players"][0]["seq"] == 2


SWAP = {"type": "swap", "seq": 1, "from": [0, 0], "to": [0, 1]}
WRONG_MESSAGES = [
    *(
        (text, "bad_message")
        for text in ["", "{", "[]", "null", "[" * 50_000, "x" * 500_000, b"\xff"]
    ),
    ({"type": "dance"}, "bad_message"),
    ({"type": ["swap"]}, "bad_message"),
    ({"type": "swap"}, "bad_message"),
    (SWAP | {"seq": True}, "bad_message"),
    (SWAP | {"from": [0.5, 0]}, "bad_message"),
    (SWAP | {"to": [5, 5]}, "bad_swap"),
    (SWAP | {"to": [0, -1]}, "bad_swap"),
    (SWAP | {"seq": 7}, "bad_seq"),
    (SWAP | {"seq": -(10**30)}, "bad_seq"),
]


def test_a_wrong_message_gets_an_error_and_the_socket_plays_on(player):
    with player.socket(player.create()) as socket:
        for message, code in WRONG_MESSAGES:
            socket.send(message)
            assert socket.next("error")["code"] == code, str(message)[:50]
        socket.send({"type": "sync"})
        assert socket.next("state")["game"]["you"]["seq"] == 0
        assert socket.swap()["legal"]


def test_watchers_cannot_move(server, player):
    game_id = player.create()
    for headers in (None, Program(server).headers):
        with open_socket(server, game_id, headers) as socket:
            socket.send(SWAP)
            assert socket.next("error")["code"] == "not_playing"


def assert_refused(server, game_id, headers=None):
    with pytest.raises(InvalidStatus, match="403"), open_socket(server, game_id, headers):
        pass


def test_who_is_turned_away(server, player):
    assert_refused(server, uuid4())
    assert_refused(server, "no-uuid")
    assert_refused(server, player.create(private=True))
    assert_refused(server, player.create(), {"Authorization": "Bearer wrong"})


def test_the_cookie_works_only_from_the_sites_own_origin(server, player):
    with http_client(base_url=server.url) as browser:
        token = browser.get("/accounts/login/").cookies["csrftoken"]
        form = {"login": player.name, "password": PASSWORD, "csrfmiddlewaretoken": token}
        session = browser.post("/accounts/login/", data=form).cookies["sessionid"]
    cookie = {"Cookie": f"sessionid={session}"}
    game_id = player.create()
    with open_socket(server, game_id, cookie | {"Origin": server.url}) as socket:
        assert socket.swap()["legal"]
    assert_refused(server, game_id, cookie)
    assert_refused(server, game_id, cookie | {"Origin": "https://example.org"})
    assert_refused(server, game_id, cookie | {"Origin": "http://127.0.0.1:1"})


def test_a_client_that_does_not_read_is_dropped_and_play_goes_on(server):
    player = Program(server)
    game_id = player.create(timeLimit=600)
    with player.socket(game_id) as mover, open_socket(server, game_id) as slow:
        # Each is answered with an error, and together they are more than the kernel will hold.
        with suppress(ConnectionClosed):
            for _ in range(60_000):
                slow.send("?")
        assert mover.swap()["legal"]
        assert close_code(slow) == 1013
