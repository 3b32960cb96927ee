import logging
from datetime import datetime
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import DatabaseError
from django.utils import timezone

from crosshoc_site.accounts.authentication import socket_user
from crosshoc_site.accounts.models import User
from crosshoc_site.common.consumer import TopicConsumer
from crosshoc_site.common.errors import NotAllowed, Refusal, Unavailable
from crosshoc_site.common.relay import Event
from neocrush.matches import announcements, services, swaps
from neocrush.matches.schemas import game_out
from neocrush.play import protocol
from neocrush.play.writer import writer

logger = logging.getLogger(__name__)


class GameConsumer(TopicConsumer):
    """One socket on one game. It keeps nothing of the game, so any process can serve any player."""

    game_id: UUID
    user: User | None = None

    async def connect(self) -> None:
        self.game_id = self.scope["url_route"]["kwargs"]["game_id"]
        try:
            self.user = await database_sync_to_async(socket_user)(self.scope)
            # Listening comes first, so that no change can fall between it and the state.
            await self.listen_to(announcements.topic_of(self.game_id))
            state = await self._state()
        except (Refusal, DatabaseError):
            await self.close()
        else:
            await self.open_with(state)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        arrived_at = timezone.now()
        try:
            message = protocol.read_message(text_data)
            if isinstance(message, protocol.SwapMessage):
                self.queue(await self._swap(message, arrived_at))
            else:
                self.queue(await self._state())
        except Refusal as refusal:
            self.queue(protocol.error_message(refusal))
        except DatabaseError:
            logger.exception("The database failed a socket of game %s", self.game_id)
            self.queue(protocol.error_message(Unavailable("The server is busy. Try again.")))

    def on_event(self, event: Event) -> None:
        self.queue(announcements.message_for(event, self.user.pk if self.user else None))

    async def _state(self) -> dict[str, Any]:
        game = await database_sync_to_async(services.visible_game)(self.game_id, self.user)
        shown = game_out(game, self.user.pk if self.user else None)
        return {"type": "state", "game": shown.as_json()}

    async def _swap(self, message: protocol.SwapIn, arrived_at: datetime) -> dict[str, Any]:
        if self.user is None:
            raise NotAllowed("Sign in and join a game to play.", code="not_playing")
        request = message.request(self.game_id, self.user.pk, arrived_at)
        answer = await writer.record(request)
        if isinstance(answer, swaps.AlreadyRecorded):
            answer = await database_sync_to_async(swaps.repeat_answer)(request)
        if isinstance(answer, Refusal):
            raise answer
        return answer.as_json()
