"""The base of both socket consumers: it follows the hub's topics and queues what it sends."""

import asyncio
from collections import deque
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from crosshoc_site.foundation.realtime.broadcast import hub
from crosshoc_site.foundation.realtime.relay import Event
from crosshoc_site.foundation.web.schemas import as_text

MAX_UNSENT_MESSAGES = 256
TRY_AGAIN_LATER = 1013


class TopicConsumer(AsyncWebsocketConsumer):
    """Messages leave in order through a bounded queue, so a slow reader delays only itself."""

    def __init__(self) -> None:
        super().__init__()
        self._topics: set[str] = set()
        self._outbox: deque[str] = deque()
        self._has_news = asyncio.Event()
        self._sender: asyncio.Task[None] | None = None
        self._has_hung_up = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Channels' own loop would start a task and visit a thread for every message.

        There is no channel layer to wait on here: the hub subscribes once for the process.
        """
        self.scope, self.base_send = scope, send
        try:
            while True:
                message = await receive()
                if message["type"] != "websocket.receive":
                    await getattr(self, get_handler_name(message))(message)
                # A client may ignore being told to close.
                elif not self._has_hung_up:
                    await self.receive(message.get("text"), message.get("bytes"))
        except StopConsumer:
            return
        finally:
            if self._sender:
                self._sender.cancel()
                # Its traceback leads back here, and that cycle would wait for a full collection.
                self._sender = None
            for topic in self._topics:
                hub.unsubscribe(topic, self.on_event)

    def listen_to(self, topic: str) -> None:
        self._topics.add(topic)
        hub.subscribe(topic, self.on_event)

    def on_event(self, event: Event) -> None:
        raise NotImplementedError

    async def open_with(self, greeting: dict[str, Any]) -> None:
        """Accept the socket. The greeting goes ahead of whatever has been queued meanwhile."""
        await self.accept()
        self._outbox.appendleft(as_text(greeting))
        self._sender = asyncio.create_task(self._send_queued())

    def queue(self, message: dict[str, Any]) -> None:
        self.queue_text(as_text(message))

    def queue_text(self, text: str) -> None:
        if len(self._outbox) < MAX_UNSENT_MESSAGES:
            self._outbox.append(text)
            self._has_news.set()
        else:
            self.hang_up()

    def hang_up(self, code: int = TRY_AGAIN_LATER) -> None:
        if self._sender and not self._has_hung_up:
            self._has_hung_up = True
            self._sender.cancel()
            self._sender = asyncio.create_task(self.close(code))

    async def _send_queued(self) -> None:
        try:
            while True:
                while self._outbox:
                    text = self._outbox.popleft()
                    await self.base_send({"type": "websocket.send", "text": text, "bytes": None})
                self._has_news.clear()
                await self._has_news.wait()
        except (OSError, RuntimeError):
            # The peer has gone; the disconnect that follows does the tidying up.
            return
