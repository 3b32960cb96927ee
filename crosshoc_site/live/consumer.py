import logging
from typing import Annotated, Literal

from channels.db import database_sync_to_async
from django.db import DatabaseError
from pydantic import Field, TypeAdapter, ValidationError

from crosshoc_site.common.errors import BadInput, NotFound, Refusal, TooMany
from crosshoc_site.common.faults import refusal_on_a_socket
from crosshoc_site.common.relay import Event
from crosshoc_site.common.schemas import Input
from crosshoc_site.live import notifications, rooms
from crosshoc_site.live.sockets import AttendedConsumer

logger = logging.getLogger(__name__)

MAX_ROOMS = 12


class Follow(Input):
    type: Literal["follow"]
    room: str = Field(max_length=80)


class Ping(Input):
    type: Literal["ping"]


_MESSAGE: TypeAdapter[Follow | Ping] = TypeAdapter(
    Annotated[Follow | Ping, Field(discriminator="type")]
)


class LiveConsumer(AttendedConsumer):
    """A page's one socket for all that is not a game's moves."""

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
            await database_sync_to_async(rooms.enter)(room, self.user)
        except NotFound as refusal:
            self.queue(refusal.as_message() | {"room": room})
            return
        self.listen_to(rooms.topic_of(room))
        self.queue({"type": "following", "room": room})
        if self.user and room == rooms.own_room(self.user.pk):
            unread = await database_sync_to_async(notifications.unread_count)(self.user)
            self.queue({"type": "unread", "room": room, "unread": unread})

    def on_event(self, event: Event) -> None:
        if "message" in event:
            self.queue(event["message"])
        else:
            self.hang_up()
