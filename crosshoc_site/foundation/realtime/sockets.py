import asyncio
from contextlib import ExitStack
from typing import Any

from channels.db import database_sync_to_async
from django.db import DatabaseError

from crosshoc_site.foundation.accounts.authentication import socket_user
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import presence, revocations
from crosshoc_site.foundation.realtime.topic_consumer import TopicConsumer
from crosshoc_site.foundation.web.asgi import Scope
from crosshoc_site.foundation.web.refusals import Refusal

POLICY_VIOLATION = 1008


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
            if self.user:
                self._watch_access(self.user)

    def _watch_access(self, user: User) -> None:
        loop = asyncio.get_running_loop()

        def recheck() -> None:
            if not _is_still(user, self.scope):
                loop.call_soon_threadsafe(self.hang_up, POLICY_VIOLATION)

        self._until_closed.enter_context(revocations.watch.telling(user.pk, recheck))

    async def greeting(self) -> dict[str, Any]:
        """The first message. A refusal here turns the socket away."""
        raise NotImplementedError

    def attend(self, place: str) -> None:
        self._until_closed.enter_context(presence.attending(place, self.user))


def _is_still(user: User, scope: Scope) -> bool:
    try:
        now = socket_user(scope)
    except Refusal:
        return False
    return now is not None and (now.pk, now.is_banned) == (user.pk, user.is_banned)
