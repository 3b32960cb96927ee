from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.urls import path, re_path

from crosshoc_site.foundation.notifications.consumer import PageConsumer
from neocrush.play.consumer import GameConsumer
from neocrush.rooms import ROOM_KINDS


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


# Typed loosely, because Django's path() is declared for views alone.
game: Any = GameConsumer.as_asgi()
live: Any = PageConsumer.as_asgi(room_kinds=ROOM_KINDS if settings.HAS_NEO_CRUSH else [])
nothing: Any = NoSuchSocket.as_asgi()
routes: list[Any] = [
    path("ws/neo-crush/games/<uuid:game_id>", game if settings.HAS_NEO_CRUSH else nothing),
    path("ws/live", live),
    re_path("", nothing),
]

sockets = CookieMiddleware(URLRouter(routes))
