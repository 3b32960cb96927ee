"""Carries a hub's events to the other processes that want them, over Redis's channel layer.

Each process has one channel, and tells the others which topics its sockets follow. Events go to
that channel in batches. A group for each topic would cost a round trip for each event, even in a
game whose players are all on one process.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from zlib import crc32

import orjson
from channels_redis.pubsub import RedisPubSubChannelLayer
from django.core.cache import cache
from redis.connection import parse_url
from redis.exceptions import RedisError

Event: TypeAlias = dict[str, Any]

logger = logging.getLogger(__name__)

EVERYONE = "processes"
MAX_WAITING_EVENTS = 10_000
PING_SECONDS = 1.0
# Counted, not timed: while this process is too busy to listen, it sends no pings either.
MAX_UNANSWERED_PINGS = 5
FORGET_PEER_AFTER_PINGS = 30
# Each nap lasts a turn of the loop at least, and making a connection takes many turns.
NAPS_A_PING = 10
# No timeouts, for the same reason. The pings also end a connection that hangs while it is made.
CONNECTING = {"socket_timeout": None, "socket_connect_timeout": None}


@dataclass
class Peer:
    follows: set[int] = field(default_factory=set)
    silent_for_pings: int = 0


def _digest(topic: str) -> int:
    """Thousands go in each ping. Two topics with one digest only cost a needless event."""
    return crc32(topic.encode())


class Relay:
    """Never waits for Redis: while that is down, play goes on and events stay in the process."""

    def __init__(self, url: str, deliver: Callable[[str, Event], None]) -> None:
        # Redis shares channels between its numbered databases, each of which may be another site's.
        prefix = f"{cache.key_prefix}:{parse_url(url).get('db', 0)}:"
        self._layer = RedisPubSubChannelLayer(hosts=[{"address": url} | CONNECTING], prefix=prefix)
        self._deliver = deliver
        self._topics: set[str] = set()
        self._peers: dict[str, Peer] = {}
        self._outbox: asyncio.Queue[tuple[str, list[Any]]] = asyncio.Queue(MAX_WAITING_EVENTS)
        self._unanswered = 0
        self._is_down = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._stay_connected())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task], timeout=PING_SECONDS)

    def follow(self, topic: str) -> None:
        if topic not in self._topics:
            self._topics.add(topic)
            self._post(EVERYONE, "follow", _digest(topic))

    def unfollow(self, topic: str) -> None:
        """The others hear of it with the next ping."""
        self._topics.discard(topic)

    def forward(self, topic: str, event: Event) -> None:
        digest = _digest(topic)
        for channel, peer in self._peers.items():
            if digest in peer.follows:
                self._post(channel, "event", [topic, orjson.dumps(event)])

    def _post(self, to: str, kind: str, content: Any) -> None:
        with suppress(asyncio.QueueFull):
            self._outbox.put_nowait((to, [kind, content]))

    def _ping(self, to: str) -> None:
        """It lists every topic, which makes up for any "follow" that was lost."""
        self._post(to, "ping", [_digest(topic) for topic in self._topics])

    async def _stay_connected(self) -> None:
        while True:
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._keep_pinging())
                    channel = await self._layer.new_channel()
                    await self._layer.group_add(EVERYONE, channel)
                    tasks.create_task(self._receive(channel))
                    tasks.create_task(self._send(channel))
            except* (RedisError, OSError) as errors:
                if not self._is_down:
                    reason = errors.exceptions[0]
                    logger.warning("Redis failed, so broadcasts stay in this process: %s", reason)
                self._is_down = True
            finally:
                with suppress(RedisError, OSError):
                    await self._layer.flush()
            await asyncio.sleep(PING_SECONDS)
            # These are stale by now.
            _take_all(self._outbox)

    async def _keep_pinging(self) -> None:
        self._unanswered = 0
        while self._unanswered < MAX_UNANSWERED_PINGS:
            self._unanswered += 1
            self._ping(EVERYONE)
            for channel, peer in list(self._peers.items()):
                peer.silent_for_pings += 1
                if peer.silent_for_pings > FORGET_PEER_AFTER_PINGS:
                    del self._peers[channel]
            for _ in range(NAPS_A_PING):
                await asyncio.sleep(PING_SECONDS / NAPS_A_PING)
        raise TimeoutError(f"it answered none of {MAX_UNANSWERED_PINGS} pings")

    async def _send(self, own_channel: str) -> None:
        """Whatever gathers during one round trip goes in the next."""
        while True:
            batches = defaultdict(list)
            for to, item in [await self._outbox.get(), *_take_all(self._outbox)]:
                batches[to].append(item)
            for to, items in batches.items():
                send = self._layer.group_send if to == EVERYONE else self._layer.send
                await send(to, {"from": own_channel, "items": items})

    async def _receive(self, own_channel: str) -> None:
        while True:
            message = await self._layer.receive(own_channel)
            if self._is_down:
                logger.warning("Redis is back, and broadcasts reach other processes again.")
            self._unanswered, self._is_down = 0, False
            if message["from"] != own_channel:
                self._hear(message["from"], message["items"])

    def _hear(self, channel: str, items: list[Any]) -> None:
        if channel not in self._peers:
            # A process that has just started should not have to wait for the next ping.
            self._ping(channel)
        peer = self._peers.setdefault(channel, Peer())
        peer.silent_for_pings = 0
        for kind, content in items:
            if kind == "ping":
                peer.follows = set(content)
            elif kind == "follow":
                peer.follows.add(content)
            else:
                self._pass_on(*content)

    def _pass_on(self, topic: str, event: bytes) -> None:
        try:
            self._deliver(topic, orjson.loads(event))
        except Exception:
            logger.exception("An event of another process was not delivered")


def _take_all(queue: asyncio.Queue[Any]) -> list[Any]:
    return [queue.get_nowait() for _ in range(queue.qsize())]
