"""Frozen. The game's socket as the Channels tutorial would write it, on the same engine and tables.

Each swap is one `database_sync_to_async` transaction, and then a `group_send` on the Redis layer.
"""

from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.db import transaction

from crosshoc_site.foundation.accounts import tokens
from neocrush.engine import player as engine
from neocrush.engine.board import format_board, swap_cells
from neocrush.matches.models import Seat


class GameConsumer(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        self.group = self.scope["path"].rpartition("/")[2]
        await self._sit_down(dict(self.scope["headers"])[b"authorization"].decode())
        await self.channel_layer.group_add(self.group, self.channel_name)
        await self.accept()
        you = {"seq": self.player.seq, "board": format_board(self.player.board)}
        await self.send_json({"type": "state", "game": {"you": you}})

    @database_sync_to_async
    def _sit_down(self, authorization: str) -> None:
        user = tokens.owner_of(tokens.from_header(authorization))
        self.seat = Seat.objects.get(game=self.group, user=user)
        self.player = engine.replay(engine.begin(self.seat.game.setup), self.seat.swaps())

    async def receive_json(self, content: Any, **options: Any) -> None:
        swap = engine.Swap(*swap_cells(content["from"], content["to"]), 0)
        outcome = engine.play(self.player, swap)
        self.player, board = outcome.player, format_board(outcome.player.board)
        scores = await self._store(swap, board)
        steps = [step.as_json() for step in outcome.steps]
        await self.send_json(
            {"type": "move", "seq": self.player.seq, "board": board, "steps": steps}
        )
        await self.channel_layer.group_send(self.group, {"type": "scores", "players": scores})

    @database_sync_to_async
    @transaction.atomic
    def _store(self, swap: engine.Swap, board: list[str]) -> list[dict[str, Any]]:
        seat = self.seat
        seat.seq, seat.running_score, seat.board = self.player.seq, self.player.score, board
        seat.moves.create(seq=seat.seq, **swap._asdict())
        seat.save(update_fields=["seq", "running_score", "board"])
        return list(Seat.objects.filter(game=self.group).values("user", "running_score", "board"))

    async def scores(self, event: dict[str, Any]) -> None:
        await self.send_json({"type": "leaderboard", "players": event["players"]})


application = GameConsumer.as_asgi()
