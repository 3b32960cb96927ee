import asyncio
import logging
from collections.abc import Collection
from contextlib import ExitStack
from typing import Annotated, Any, Literal

from channels.db import database_sync_to_async
from django.db import DatabaseError
from pydantic import Field, TypeAdapter, ValidationError

from crosshoc_site.foundation.database.faults import refusal_on_a_socket
from crosshoc_site.foundation.realtime import rooms, screens
from crosshoc_site.foundation.realtime.audience import VISITOR
from crosshoc_site.foundation.realtime.relay import Event
from crosshoc_site.foundation.realtime.sockets import AttendedConsumer
from crosshoc_site.foundation.web.refusals import BadInput, NotFound, Refusal, TooMany
from crosshoc_site.foundation.web.schemas import Input

logger = logging.getLogger(__name__)

MAX_ROOMS, MAX_REGIONS = 12, 8


class Follow(Input):
    type: Literal["follow"]
    room: str = Field(max_length=80)


class Show(Input):
    type: Literal["show"]
    region: str


class Ping(Input):
    type: Literal["ping"]


_MESSAGE: TypeAdapter[Follow | Show | Ping] = TypeAdapter(
    Annotated[Follow | Show | Ping, Field(discriminator="type")]
)


class LiveConsumer(AttendedConsumer):
    """A page's one socket for all that is not a game's moves."""

    def __init__(self, room_kinds: Collection[rooms.Kind]) -> None:
        super().__init__()
        self._room_kinds = room_kinds
        self._regions: dict[str, ExitStack] = {}

    async def greeting(self) -> dict[str, str]:
        self.attend(f"site.{self.user.pk if self.user else 0}")
        if self.user:
            self.listen_to(rooms.eviction_topic(self.user.pk))
        return {"type": "hello"}

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = _MESSAGE.validate_json(text_data or "")
            if isinstance(message, Follow):
                await self._follow(message.room)
            elif isinstance(message, Show):
                self._show(message.region)
            else:
                self.queue({"type": "pong"})
        except ValidationError:
            advice = 'Send a JSON object with the type "follow" and a room, or the type "ping".'
            self.queue(BadInput(advice, code="bad_message").as_message())
        except DatabaseError as error:
            logger.exception("The database failed a page's socket")
            self.queue(refusal_on_a_socket(error).as_message())
        except Refusal as refusal:
            self.queue(refusal.as_message())

    async def _follow(self, room: str) -> None:
        if len(self._topics - {rooms.topic_of(room)}) >= MAX_ROOMS + bool(self.user):
            raise TooMany(f"A socket follows {MAX_ROOMS} rooms at most.")
        try:
            await database_sync_to_async(rooms.enter)(room, self.user, self._room_kinds)
        except NotFound as refusal:
            self.queue(refusal.as_message() | {"room": room})
            return
        self.listen_to(rooms.topic_of(room))
        self.queue({"type": "following", "room": room})
        await self.on_follow(room)

    async def on_follow(self, room: str) -> None:
        """For a subclass that has something to say to whoever enters a room."""

    def _show(self, name: str) -> None:
        """One that is asked for again starts afresh, and past the limit the oldest gives way."""
        if name in self._regions or len(self._regions) >= MAX_REGIONS:
            self._regions.pop(name if name in self._regions else next(iter(self._regions))).close()
        loop, reader = asyncio.get_running_loop(), self.user.pk if self.user else VISITOR
        watcher = screens.Watcher(
            reader, lambda text: loop.call_soon_threadsafe(self.queue_text, text)
        )
        try:
            self._regions.setdefault(name, ExitStack()).enter_context(
                screens.watching(name, watcher)
            )
        except NotFound:
            self.queue({"type": "gone", "region": name})

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            for showing in self._regions.values():
                showing.close()

    def on_event(self, event: Event) -> None:
        if "message" not in event:
            self.hang_up()
        elif not (self.user and self.user.pk in event.get("kept_from", ())):
            self.queue(event["message"])
