"""Sends an event to every socket that follows a topic, such as one game or the lobby.

Each process has one hub, which hands events straight to its own sockets and, with Redis, relays
them to the other processes. Any event may be lost, so clients also ask again after a silence.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from django.conf import settings
from django.db import transaction

from crosshoc_site.foundation.realtime.crowd import Crowd, Listener, merged
from crosshoc_site.foundation.realtime.relay import Event, Relay

COALESCE_SECONDS = 0.08


class Hub:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._relay: Relay | None = None
        self._listeners: dict[str, set[Listener]] = {}
        self._crowds: dict[str, Crowd] = {}
        self._held: dict[str, Event] = {}

    @property
    def is_running(self) -> bool:
        """False in a command, and in a server that is still starting."""
        return self._loop is not None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            if settings.REDIS_URL:
                self._relay = Relay(settings.REDIS_URL, self._deliver)
                await stack.enter_async_context(self._relay.running())
            self._loop = asyncio.get_running_loop()
            try:
                yield
            finally:
                self._loop = self._relay = None

    def subscribe(self, topic: str, listener: Listener) -> None:
        self._listeners.setdefault(topic, set()).add(listener)
        if self._relay:
            self._relay.follow(topic)

    def let_wait(self, topic: str, listener: Listener) -> None:
        """Move a listener into the topic's crowd, which stands in for it from then on."""
        crowd = self._crowds.setdefault(topic, Crowd())
        crowd.listeners.add(listener)
        self._listeners[topic].remove(listener)
        self._listeners[topic].add(crowd.tell)

    def unsubscribe(self, topic: str, listener: Listener) -> None:
        listeners = self._listeners.get(topic, set())
        listeners.discard(listener)
        if crowd := self._crowds.get(topic):
            crowd.listeners.discard(listener)
            if not crowd.listeners:
                listeners.discard(self._crowds.pop(topic).tell)
        if not listeners:
            self._listeners.pop(topic, None)
            if self._relay:
                self._relay.unfollow(topic)

    def publish(self, topic: str, event: Event) -> None:
        """From any thread. A process that serves no sockets, such as a command, sends nothing."""
        if self._loop:
            self._loop.call_soon_threadsafe(self._send, topic, event)

    def coalesce(self, events: dict[str, Event]) -> None:
        """Publish these by topic. A burst sends its highest `version`, with all its `moments`."""
        if self._loop:
            self._loop.call_soon_threadsafe(self._hold, events)

    def publish_here(self, topic: str, event: Event) -> None:
        """For what every process works out for its own sockets."""
        if self._loop:
            self._loop.call_soon_threadsafe(self._deliver, topic, event)

    def _hold(self, events: dict[str, Event]) -> None:
        if fresh := events.keys() - self._held.keys():
            asyncio.get_running_loop().call_later(COALESCE_SECONDS, self._release, *fresh)
        for topic, event in events.items():
            # Threads may publish out of order.
            self._held[topic] = event if topic in fresh else merged(self._held[topic], event)

    def _release(self, *topics: str) -> None:
        for topic in topics:
            if held := self._held.pop(topic, None):
                self._send(topic, held)

    def _send(self, topic: str, event: Event) -> None:
        if topic in self._held:
            # That is older, and must not arrive after this.
            self._release(topic)
        self._deliver(topic, event)
        if self._relay:
            self._relay.forward(topic, event)

    def _deliver(self, topic: str, event: Event) -> None:
        for listener in self._listeners.get(topic, ()):
            listener(event)


hub = Hub()


def publish_on_commit(topic: str, event: Event) -> None:
    transaction.on_commit(partial(hub.publish, topic, event))


def coalesce_on_commit(events: dict[str, Event]) -> None:
    transaction.on_commit(partial(hub.coalesce, events))
