"""Signalling for voice chat. The sound itself goes from browser to browser.

A socket hears nothing until it has joined, so nobody learns the address of a player who has not.
"""

import hmac
import time
from base64 import b64encode
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any
from uuid import UUID

from django.conf import settings

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.broadcast import hub
from crosshoc_site.foundation.realtime.relay import Event
from crosshoc_site.foundation.web.refusals import NotAllowed, WrongState
from neocrush.chat.blocks import kept_apart_from
from neocrush.chat.services import check_may_speak
from neocrush.matches.choices import Status
from neocrush.matches.models import Seat

# For opening a relay, which then lasts as long as its call.
TURN_LOGIN_SECONDS = 10 * 60


def topic_of(game_id: UUID) -> str:
    return f"voice.{game_id}"


def ice_servers(game_id: UUID) -> list[dict[str, Any]]:
    """As RTCPeerConnection takes them. The login is of the kind that coturn checks by a secret."""
    username = f"{int(time.time()) + TURN_LOGIN_SECONDS}:{game_id}"
    proof = hmac.digest(settings.TURN_SECRET.encode(), username.encode(), "sha1")
    turn = {
        "urls": settings.TURN_URLS,
        "username": username,
        "credential": b64encode(proof).decode(),
    }
    return [server for server in ({"urls": settings.STUN_URLS}, turn) if server["urls"]]


@dataclass
class Speaker:
    """One socket's place in a call."""

    game_id: UUID
    user: User
    team: int | None
    apart: set[int]
    peer: str = field(default_factory=lambda: token_hex(8))

    def ready(self) -> dict[str, Any]:
        servers = ice_servers(self.game_id)
        return {"type": "voice", "signal": "ready", "peer": self.peer, "iceServers": servers}

    def send(self, signal: str, to: str = "", sdp: str = "") -> None:
        sender = {"peer": self.peer, "userId": self.user.pk, "name": self.user.name}
        message: dict[str, Any] = {"type": "voice", "signal": signal, "sdp": sdp, **sender}
        if signal in ("join", "offer"):
            # These start a connection, maybe long after the hearer's own login has run out.
            message["iceServers"] = ice_servers(self.game_id)
        audience = {"to": to, "team": self.team, "apart": [self.user.pk, *self.apart]}
        hub.publish(topic_of(self.game_id), {"voice": audience, "message": message})

    def hears(self, event: Event) -> bool:
        audience = event["voice"]
        is_addressed = audience["to"] in ("", self.peer) and audience["team"] == self.team
        is_blocked = self.user.pk in audience["apart"] or event["message"]["userId"] in self.apart
        return is_addressed and not is_blocked


def admit(game_id: UUID, user: User | None, channel: str) -> Speaker:
    seat = Seat.objects.filter(game=game_id, user=user.pk if user else 0, as_guest=False).first()
    if not (seat and seat.user):
        raise NotAllowed("Voice is for a game's players.")
    check_may_speak(seat.user)
    if channel == "team" and not (seat.team and seat.game.status != Status.WAITING):
        raise WrongState("A team has its own voice channel once the game has begun.")
    team = seat.team if channel == "team" else None
    return Speaker(game_id, seat.user, team, kept_apart_from(seat.user))
