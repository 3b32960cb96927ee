"""The messages that clients may send on a game's socket. docs/api.md describes them."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, TypeAdapter, ValidationError

from crosshoc_site.foundation.web.refusals import BadInput
from crosshoc_site.foundation.web.schemas import Input
from neocrush.engine.board import BadSwap, swap_cells
from neocrush.matches.swaps import SwapRequest

Position = Annotated[list[int], Field(min_length=2, max_length=2)]


class SwapIn(Input):
    seq: int
    source: Position = Field(alias="from")
    target: Position = Field(alias="to")

    def request(self, game_id: UUID, user_id: int, arrived_at: datetime) -> SwapRequest:
        try:
            source, target = swap_cells(self.source, self.target)
        except BadSwap as error:
            raise BadInput(str(error), code="bad_swap") from error
        return SwapRequest(game_id, user_id, self.seq, source, target, arrived_at)


class SwapMessage(SwapIn):
    type: Literal["swap"]


class SyncMessage(Input):
    type: Literal["sync"]


class WatchMessage(Input):
    """Asks for one seat's swaps as they are made."""

    type: Literal["watch"]
    seat_id: int | None


class VoiceMessage(Input):
    type: Literal["voice"]
    signal: Literal["join", "leave", "offer", "answer"]
    channel: Literal["game", "team"] = "game"
    to: str = Field("", max_length=32)
    sdp: str = Field("", max_length=20_000)


Message = SwapMessage | SyncMessage | WatchMessage | VoiceMessage
_MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def read_message(text: str | None) -> Message:
    try:
        return _MESSAGE.validate_json(text or "")
    except ValidationError as error:
        problem = error.errors()[0]
        if len(problem["loc"]) > 1:
            advice = f"{problem['loc'][1]}: {problem['msg']}."
        else:
            advice = 'Send a JSON object as text, with the type "swap", "sync", "watch" or "voice".'
        raise BadInput(advice, code="bad_message") from error
