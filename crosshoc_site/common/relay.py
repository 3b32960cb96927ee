"""Carries a hub's events to and from other processes, over one Redis subscription a process."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeAlias
from uuid import uuid4

from django.core.cache import cache
from pydantic_core import from_json, to_json
from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import RedisError

Event: TypeAlias = dict[str, Any]

logger = logging.getLogger(__name__)

MAX_WAITING_EVENTS = 10_000
PING_SECONDS = 1.0
# Counted, not timed: while this process is too busy to listen, it sends no pings either.
MAX_UNANSWERED_PINGS = 5
# Each nap lasts a turn of the loop at least, and making a connection takes many turns.
NAPS_A_PING = 10
# No timeouts, for the same reason. The pings also end a connection that hangs while it is made.
CONNECTING: dict[str, Any] = {"socket_timeout": None, "socket_connect_timeout": None}


class Relay:
    """Never waits for Redis: while that is down, play goes on and events stay in the process."""

    def __init__(self, url: str, deliver: Callable[[str, Event], None]) -> None:
        self._redis = Redis.from_url(url, **CONNECTING)
        self._deliver = deliver
        # Redis shares channels between its numbered databases, each of which may be another site's.
        number = self._redis.connection_pool.connection_kwargs.get("db", 0)
        self._prefix = f"{cache.key_prefix}:{number}:"
        self._name = uuid4().hex
        self._signature = self._name.encode()
        self._outbox: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue(MAX_WAITING_EVENTS)
        self._topics = {self._name}
        self._changed: asyncio.Queue[str] = asyncio.Queue()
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
            self._changed.put_nowait(topic)

    def unfollow(self, topic: str) -> None:
        self._topics.discard(topic)
        self._changed.put_nowait(topic)

    def forward(self, topic: str, event: Event) -> None:
        with suppress(asyncio.QueueFull):
            self._outbox.put_nowait((self._prefix + topic, self._signature + to_json(event)))

    async def _stay_connected(self) -> None:
        while True:
            try:
                await self._connect_and_relay()
            except* (RedisError, OSError) as errors:
                if not self._is_down:
                    reason = errors.exceptions[0]
                    logger.warning("Redis failed, so broadcasts stay in this process: %s", reason)
                self._is_down = True
            await asyncio.sleep(PING_SECONDS)
            # These are stale by now, and the next connection follows every topic afresh.
            _take_all(self._outbox)
            _take_all(self._changed)

    async def _connect_and_relay(self) -> None:
        async with self._redis, self._redis.pubsub() as pubsub, asyncio.TaskGroup() as tasks:
            tasks.create_task(self._ping())
            await pubsub.subscribe(*(self._prefix + topic for topic in self._topics))
            for job in self._receive(pubsub), self._resubscribe(pubsub), self._publish():
                tasks.create_task(job)

    async def _ping(self) -> None:
        self._unanswered = 0
        while self._unanswered < MAX_UNANSWERED_PINGS:
            self._unanswered += 1
            self.forward(self._name, {})
            for _ in range(NAPS_A_PING):
                await asyncio.sleep(PING_SECONDS / NAPS_A_PING)
        raise TimeoutError(f"it answered none of {MAX_UNANSWERED_PINGS} pings")

    async def _resubscribe(self, pubsub: PubSub) -> None:
        while True:
            topic = await self._changed.get()
            change = pubsub.subscribe if topic in self._topics else pubsub.unsubscribe
            await change(self._prefix + topic)

    async def _publish(self) -> None:
        """Whatever gathers during one round trip goes in the next."""
        while True:
            waiting = [await self._outbox.get(), *_take_all(self._outbox)]
            pipeline = self._redis.pipeline(transaction=False)
            for channel, signed in waiting:
                pipeline.publish(channel, signed)
            await pipeline.execute()

    async def _receive(self, pubsub: PubSub) -> None:
        async for message in pubsub.listen():
            if message["type"] == "message":
                self._hear(message["channel"].decode().removeprefix(self._prefix), message["data"])

    def _hear(self, topic: str, signed: bytes) -> None:
        if self._is_down:
            logger.warning("Redis is back, and broadcasts reach other processes again.")
        self._unanswered, self._is_down = 0, False
        if not signed.startswith(self._signature):
            try:
                self._deliver(topic, from_json(signed[len(self._signature) :]))
            except Exception:
                logger.exception("An event of another process was not delivered")


def _take_all(queue: asyncio.Queue[Any]) -> list[Any]:
    return [queue.get_nowait() for _ in range(queue.qsize())]
