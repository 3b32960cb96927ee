"""A bare WebSocket client. A full one would take the processor from the server that it measures."""

import asyncio
import json
import struct
import time
from typing import Any

from neocrush.engine.board import parse_board
from neocrush.engine.runs import legal_swaps
from tests import boards

TEXT, PING, PONG = 0x1, 0x9, 0xA
OF_RIVALS = (b'{"type":"play"', b'{"type":"attack"')
HANDSHAKE = (
    "GET /ws/neo-crush/games/{} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
    "Connection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    "Sec-WebSocket-Version: 13\r\n{}\r\n"
)


class Client(asyncio.Protocol):
    """A player makes a legal swap whenever one is due. One that falls due early waits its turn."""

    def __init__(self, game_id: str, token: str) -> None:
        self._greeting = HANDSHAKE.format(game_id, token and f"Authorization: Bearer {token}\r\n")
        self.game_id, self._unread, self._is_open = game_id, b"", False
        self.state: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self.seq, self.board, self.is_over = 0, None, False
        self.due: list[float] = []
        self.times: list[float] = []
        self.broadcasts = self.errors = 0
        self.never_rests = False
        self._iced: list[int] = []

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(self._greeting.encode())

    def connection_lost(self, error: Exception | None) -> None:
        if not self.state.done():
            self.state.set_exception(ConnectionError("The socket was refused."))

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self._is_open:
            _, found, rest = data.partition(b"\r\n\r\n")
            self._is_open, data = bool(found), rest if found else data
        while self._is_open and len(data) >= 4:
            size = data[1]
            start, size = (4, struct.unpack_from("!H", data, 2)[0]) if size == 126 else (2, size)
            if len(data) < start + size:
                break
            self._on_frame(data[0] & 0xF, data[start : start + size])
            data = data[start + size :]
        self._unread = data

    def _send(self, opcode: int, payload: bytes) -> None:
        # A mask of zeros leaves the payload as it is.
        self.transport.write(bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def _on_frame(self, opcode: int, payload: bytes) -> None:
        if opcode == PING:
            self._send(PONG, payload)
        elif b'"leaderboard"' in payload[:24]:
            self.broadcasts += 1
        elif opcode == TEXT and not payload.startswith(OF_RIVALS):
            self._on_message(json.loads(payload))

    def _on_message(self, message: dict[str, Any]) -> None:
        if message["type"] == "move":
            self.times.append(time.perf_counter() - self.due.pop(0))
            self.seq, self.board = message["seq"], message["board"]
            if duel := message.get("duel"):
                self._keep_off_ice(duel)
            self.due += [time.perf_counter()] * self.never_rests
            if self.due:
                self._swap()
        elif message["type"] == "error":
            self.errors += 1
            self.due.clear()
        elif game := message.get("game"):
            self.game, self.is_over = game, game.get("status") in ("completed", "cancelled")
            if game["you"]:
                self.seq, self.board = game["you"]["seq"], game["you"]["board"]
            if not self.state.done():
                self.state.set_result(game)

    def _keep_off_ice(self, duel: dict[str, Any]) -> None:
        side = next(side for side in duel["sides"] if side["board"] == self.board)
        self._iced = [8 * row + column for row, column in side["obstacles"] + side["threatened"]]

    def swap_at(self, due: float) -> None:
        self.due.append(due)
        if len(self.due) == 1:
            self._swap()

    def _swap(self) -> None:
        # Ice never reaches the top row, so a duellist with no free match can miss there.
        cells = [*legal_swaps(parse_board(self.board), self._iced), (0, 1)][0]
        swap = {"type": "swap", "seq": self.seq + 1, **boards.written(cells)}
        self._send(TEXT, json.dumps(swap).encode())


async def connect(port: int, game_id: str, token: str = "") -> Client:
    loop = asyncio.get_running_loop()
    _, client = await loop.create_connection(lambda: Client(game_id, token), "127.0.0.1", port)
    await client.state
    return client


async def connect_all(port: int, seats: list[tuple[str, str]]) -> list[Client]:
    clients = []
    for first in range(0, len(seats), 50):
        clients += await asyncio.gather(
            *(connect(port, *seat) for seat in seats[first : first + 50])
        )
    return clients


async def play(players: list[Client], interval: float, seconds: float) -> int:
    """Have each swap at that interval, spread evenly, and return how many swaps fell due."""
    began, count = time.perf_counter(), int(seconds / interval * len(players))
    for number in range(count):
        due = began + number * interval / len(players)
        await asyncio.sleep(max(due - time.perf_counter(), 0))
        players[number % len(players)].swap_at(due)
    await drain(players)
    return count


async def drain(players: list[Client], patience: float = 30) -> None:
    for _ in range(int(patience / 0.05)):
        if not any(player.due for player in players):
            return
        await asyncio.sleep(0.05)
