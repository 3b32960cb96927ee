import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.guards.values import json_values, mutated
from tests.live.clients import Program, open_rooms

MESSAGES = [
    {"type": "swap", "seq": 1, "from": [0, 0], "to": [0, 1]},
    {"type": "watch", "seatId": 1},
    {"type": "voice", "signal": "join", "channel": "team", "to": "a", "sdp": "v=0"},
    {"type": "follow", "room": "guild.1"},
]
ROOMS = st.from_regex(r"(user|club|guild|team|players|tournament|mentoring)\.[0-9a-f.-]{0,40}")


def varied(message):
    changes = st.dictionaries(st.sampled_from(list(message)), json_values | ROOMS, max_size=2)
    garbled = mutated(json.dumps(message).encode())
    return (
        changes.map(lambda changed: json.dumps(message | changed))
        | garbled
        | garbled.map(lambda data: data.decode(errors="replace"))
    )


def answers(socket, asking, kind):
    socket.send({"type": asking})
    while (message := json.loads(socket.connection.recv(30)))["type"] != kind:
        assert message.get("code") not in ("unavailable", "server_error")
    return True


def test_no_message_breaks_a_socket(server, soak):
    player = Program(server)
    game_id = player.create(timeLimit=1800)
    with player.socket(game_id) as game, open_rooms(server, player.headers) as rooms:

        @settings(max_examples=soak(500, 150))
        @given(st.one_of(*map(varied, MESSAGES)))
        def check(message):
            game.send(message), rooms.send(message)
            assert answers(game, "sync", "state")
            assert answers(rooms, "ping", "pong")

        check()
