"""Carries a hub's events to and from other processes, over one Redis subscription a process."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeAlias
from uuid import uuid4

from django.conf import settings
from redis.asyncio import Redis
from redis.exceptions import RedisError

Event: TypeAlias = dict[str, Any]

logger = logging.getLogger(__name__)

MAX_WAITING_EVENTS = 10_000
PATIENCE_SECONDS = 1.0


class Relay:
    """Never raises for Redis: while that is down, play goes on and events stay in the process."""

    def __init__(self, layer: Any, deliver: Callable[[str, Event], None]) -> None:
        self._layer = layer
        self._deliver = deliver
        self._channel = f"hub.{uuid4().hex}"
        self._outbox: asyncio.Queue[tuple[str, Event]] = asyncio.Queue(MAX_WAITING_EVENTS)
        # Topics that Redis has not been told about yet, because it was down.
        self._unfollowed: set[str] = set()
        self._is_down = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        work = self._receive(), self._forward(), self._follow_again()
        tasks = [asyncio.create_task(job) for job in work]
        # One turn of the loop lets `_receive` register the channel that groups are added to.
        await asyncio.sleep(0)
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=PATIENCE_SECONDS)
            await self._attempt(self._layer.flush())

    async def follow(self, topic: str) -> None:
        self._unfollowed.add(topic)
        if not self._is_down:
            await self._join(topic)

    async def unfollow(self, topic: str) -> None:
        self._unfollowed.discard(topic)
        await self._attempt(self._layer.group_discard(topic, self._channel))

    def forward(self, topic: str, event: Event) -> None:
        with suppress(asyncio.QueueFull):
            self._outbox.put_nowait((topic, event))

    async def _join(self, topic: str) -> None:
        if await self._attempt(self._layer.group_add(topic, self._channel)):
            self._unfollowed.discard(topic)

    async def _follow_again(self) -> None:
        while True:
            await asyncio.sleep(PATIENCE_SECONDS)
            for topic in list(self._unfollowed):
                if topic in self._unfollowed:
                    await self._join(topic)

    async def _forward(self) -> None:
        async with Redis.from_url(settings.REDIS_URL) as redis:
            while True:
                waiting = [await self._outbox.get()]
                waiting += (self._outbox.get_nowait() for _ in range(self._outbox.qsize()))
                await self._attempt(self._send_together(redis, waiting))

    async def _send_together(self, redis: Redis, events: list[tuple[str, Event]]) -> None:
        """In one round trip. The layer's `group_send` would make one for each."""
        pipeline = redis.pipeline(transaction=False)
        for topic, event in events:
            envelope = {"from": self._channel, "topic": topic, "event": event}
            group = self._layer._get_group_channel_name(topic)
            pipeline.publish(group, self._layer.serialize(envelope))
        await pipeline.execute()

    async def _receive(self) -> None:
        while True:
            try:
                envelope = await self._layer.receive(self._channel)
            except (RedisError, OSError):
                await asyncio.sleep(PATIENCE_SECONDS)
                continue
            if envelope["from"] != self._channel:
                self._deliver(envelope["topic"], envelope["event"])

    async def _attempt(self, call: Awaitable[None]) -> bool:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await call
        except (RedisError, OSError) as error:
            if not self._is_down:
                logger.warning("Redis is not answering; broadcasts stay in this process: %r", error)
            self._is_down = True
        else:
            self._is_down = False
        return not self._is_down
