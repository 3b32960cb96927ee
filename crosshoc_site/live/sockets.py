from contextlib import ExitStack
from typing import Any

from channels.db import database_sync_to_async
from django.db import DatabaseError

from crosshoc_site.accounts.authentication import socket_user
from crosshoc_site.accounts.models import User
from crosshoc_site.common.consumer import TopicConsumer
from crosshoc_site.common.errors import Refusal
from crosshoc_site.live import presence


class AttendedConsumer(TopicConsumer):
    """A socket that knows who is behind it, and counts them as present until it closes."""

    user: User | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with ExitStack() as self._until_closed:
            await super().__call__(scope, receive, send)

    async def connect(self) -> None:
        try:
            self.user = await database_sync_to_async(socket_user)(self.scope)
            greeting = await self.greeting()
        except (Refusal, DatabaseError):
            await self.close()
        else:
            await self.open_with(greeting)

    async def greeting(self) -> dict[str, Any]:
        """The first message. A refusal here turns the socket away."""
        raise NotImplementedError

    def attend(self, place: str) -> None:
        self._until_closed.enter_context(presence.attending(place, self.user))
