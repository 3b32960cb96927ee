import json
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.promises.release import token_of


@contextmanager
def open_socket(server, path, name=None, **options):
    url = f"{server.url.replace('http', 'ws')}/ws/{path}"
    options = {"additional_headers": name and token_of(name), "open_timeout": 30} | options
    with connect(url, proxy=None, **options) as connection:
        yield Socket(connection)


class Socket:
    """Keeps what it passes over, since the order of broadcasts is not promised."""

    def __init__(self, connection):
        self.connection, self._unread = connection, []

    def send(self, kind, **fields):
        self.connection.send(json.dumps({"type": kind, **fields}))

    def next(self, kind, **values):
        wanted = {"type": kind, **values}.items()
        while not (found := [each for each in self._unread if each.items() >= wanted]):
            self._unread.append(json.loads(self.connection.recv(30)))
        self._unread.remove(found[0])
        return found[0]
