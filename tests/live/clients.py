"""An outside program, talking to a real server."""

import json
from contextlib import contextmanager
from uuid import uuid4

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests import PASSWORD, boards

RUNNING_OUT = """
from crosshoc_site.foundation.realtime.models import Outage
game = Match.objects.get(pk="{}")
left = game.due_at - timezone.now()
with transaction.atomic():
    # The game may now begin before this server did, and must not be cancelled for that.
    Outage.objects.all().delete()
    earlier = dict(due_at=F("due_at") - left, starts_at=F("starts_at") - left)
    Match.objects.filter(pk=game.pk).update(version=F("version") + 1, **earlier)
    game.seats.update(ends_at=F("ends_at") - left)
"""


def run_out(server, game_id):
    """Move the game into the past, so that its clocks have just ended."""
    server.site.shell.run(RUNNING_OUT.format(game_id))


class Program:
    def __init__(self, server):
        self.server, self.name, self.headers = server, f"p{uuid4().hex[:8]}", {}
        account = {"username": self.name, "email": f"{self.name}@example.org", "password": PASSWORD}
        self.headers = {
            "Authorization": f"Bearer {self.call('POST', '/auth/register', account)['token']}"
        }

    def call(self, method, path, body=None):
        response = self.server.request(method, f"/api{path}", json=body, headers=self.headers)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def create(self, game_type="quick_play", **options):
        return self.call("POST", "/neo-crush/games", {"gameType": game_type, **options})["id"]

    def do(self, game_id, action, body=None):
        return self.call("POST", f"/neo-crush/games/{game_id}/{action}", body)

    def game(self, game_id):
        return self.call("GET", f"/neo-crush/games/{game_id}")

    def socket(self, game_id):
        return open_socket(self.server, game_id, self.headers)


@contextmanager
def open_socket(server, game_id, headers=None):
    url = f"ws://127.0.0.1:{server.port}/ws/neo-crush/games/{game_id}"
    with connect(url, additional_headers=headers, proxy=None, open_timeout=30) as connection:
        yield Socket(connection)


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.game = self._receive().get("game")

    def _receive(self):
        return json.loads(self.connection.recv(30))

    def send(self, message):
        self.connection.send(message if isinstance(message, str | bytes) else json.dumps(message))

    def next(self, kind, where=lambda message: True):
        while not ((message := self._receive())["type"] == kind and where(message)):
            assert message["type"] != "error", message
        self.game = message.get("game", self.game)
        return message

    def swap(self):
        you = self.game["you"]
        self.send({"type": "swap", "seq": you["seq"] + 1, **boards.legal_swap(you["board"])})
        move = self.next("move")
        you.update(seq=move["seq"], board=move["board"])
        return move

    def follow(self, room):
        self.send({"type": "follow", "room": room})
        self.next("following")

    def sees_score(self, score):
        return self.next("leaderboard", lambda m: score in [p["score"] for p in m["players"]])


@contextmanager
def open_rooms(server, headers=None):
    url = f"ws://127.0.0.1:{server.port}/ws/live"
    with connect(url, additional_headers=headers, proxy=None, open_timeout=30) as connection:
        yield Socket(connection)


def close_code(socket):
    """Read on until the server closes the socket."""
    try:
        while True:
            socket.connection.recv(30)
    except ConnectionClosed as closed:
        return closed.rcvd and closed.rcvd.code
