import logging
from datetime import datetime
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import DatabaseError
from django.utils import timezone

from crosshoc_site.foundation.database.faults import refusal_on_a_socket
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.realtime.broadcast import hub
from crosshoc_site.foundation.realtime.relay import Event
from crosshoc_site.foundation.realtime.sockets import AttendedConsumer
from crosshoc_site.foundation.web.refusals import NotAllowed, Refusal
from crosshoc_site.foundation.web.schemas import as_text
from neocrush.matches import announcements, delay, services, swaps
from neocrush.matches.choices import Mode
from neocrush.matches.models import Match
from neocrush.play import audience, protocol, voice
from neocrush.play.writer import writer

logger = logging.getLogger(__name__)


class GameConsumer(AttendedConsumer):
    """One socket on one game. It keeps nothing of the game, so any process can serve any player."""

    game_id: UUID
    # The seats whose swaps it is sent: the one in focus, or all others in turns and duels.
    _followed_seat: int | None = None
    _own_seat: int | None = None
    _sees_rivals = False
    _speaker: voice.Speaker | None = None

    @property
    def user_id(self) -> int | None:
        return self.user.pk if self.user else None

    async def greeting(self) -> dict[str, Any]:
        self.game_id = self.scope["url_route"]["kwargs"]["game_id"]
        # Listening comes first, so that no change can fall between it and the state.
        self.listen_to(announcements.topic_of(self.game_id))
        game, state = await self._state()
        seat = game.seat_of(self.user_id)
        self._own_seat = seat.pk if seat else None
        self._sees_rivals = game.mode in (Mode.TURNS, Mode.DUEL)
        self.attend(audience.place_for(game, seat))
        if game.is_shown_late and not seat:
            self.listen_to(delay.topic_of(self.game_id))
        for topic in () if seat else self._topics:
            hub.let_wait(topic, self.on_event)
        if self.user and game.private and not seat:
            self.listen_to(rooms.eviction_topic(self.user.pk))
        return state

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        arrived_at = timezone.now()
        try:
            match protocol.read_message(text_data):
                case protocol.SwapMessage() as swap:
                    self.queue_text(await self._swap(swap, arrived_at))
                case protocol.WatchMessage(seat_id=seat_id):
                    self._followed_seat = seat_id
                case protocol.VoiceMessage() as signal:
                    await self._signal(signal)
                case protocol.SyncMessage():
                    self.queue((await self._state())[1])
        except Refusal as refusal:
            self.queue(refusal.as_message())
        except DatabaseError as error:
            logger.exception("The database failed a socket of game %s", self.game_id)
            self.queue(refusal_on_a_socket(error).as_message())

    async def disconnect(self, code: int) -> None:
        self._leave_call()

    def on_event(self, event: Event) -> None:
        if not event:
            # An eviction: the right to watch is checked again when the page reconnects.
            self.hang_up()
            return
        if "voice" in event:
            if self._speaker and self._speaker.hears(event):
                self.queue(event["message"])
            return
        for seat_id, play in event.get("moments", ()):
            if seat_id == self._followed_seat or (self._sees_rivals and seat_id != self._own_seat):
                self.queue_text(play)
        if "text" in event:
            self.queue_text(event["text"])
        else:
            self.queue(announcements.message_for(event, self.user_id))

    @database_sync_to_async
    def _state(self) -> tuple[Match, dict[str, Any]]:
        game = services.visible_game(self.game_id, self.user)
        shown = delay.game_as_seen(game, self.user_id).as_json()
        return game, {"type": "state", "game": shown, "watchers": audience.count_for(game)}

    async def _swap(self, message: protocol.SwapIn, arrived_at: datetime) -> str:
        if self.user is None:
            raise NotAllowed("Sign in and join a game to play.", code="not_playing")
        request = message.request(self.game_id, self.user.pk, arrived_at)
        answer = await writer.record(request)
        if isinstance(answer, swaps.AlreadyRecorded):
            answer = await database_sync_to_async(swaps.repeat_answer)(request)
        if isinstance(answer, Refusal):
            raise answer
        return as_text(answer)

    async def _signal(self, message: protocol.VoiceMessage) -> None:
        if self._speaker and message.to and message.signal != "join":
            self._speaker.send(message.signal, message.to, message.sdp)
        elif message.signal in ("join", "leave"):
            self._leave_call()
            if message.signal == "join":
                await self._join_call(message.channel)

    async def _join_call(self, channel: str) -> None:
        try:
            speaker = await database_sync_to_async(voice.admit)(self.game_id, self.user, channel)
        except Refusal as refusal:
            # Not an `error`, which a client would take for the answer to its swap.
            self.queue({"type": "voice", "signal": "refused", "message": refusal.message})
            return
        self.listen_to(voice.topic_of(self.game_id))
        self._speaker = speaker
        self.queue(speaker.ready())
        speaker.send("join")

    def _leave_call(self) -> None:
        if self._speaker:
            self._speaker.send("leave")
        self._speaker = None
