from django.http import HttpRequest
from ninja import Router, Status

from crosshoc_site.foundation.accounts.authentication import ANYONE, MemberRequest, member_or_none
from crosshoc_site.foundation.web.schemas import Input, Output, Text
from neocrush.chat import blocks, services
from neocrush.chat.services import MessageOut, message_out

router = Router(tags=["chat"], by_alias=True)


class MessageIn(Input):
    text: Text


class ChatOut(Output):
    messages: list[MessageOut]
    muted_ids: list[int]


@router.get("/chat/{room}", auth=ANYONE, response=ChatOut)
def read_chat(request: HttpRequest, room: str) -> ChatOut:
    reader = member_or_none(request)
    return ChatOut(
        messages=[message_out(message) for message in services.recent(room, reader)],
        muted_ids=sorted(blocks.unheard_by(reader)) if reader else [],
    )


@router.post("/chat/{room}", response={201: MessageOut})
def say(request: MemberRequest, room: str, body: MessageIn) -> Status[MessageOut]:
    return Status(201, message_out(services.say(room, request.user, body.text)))


@router.post("/messages/{int:message_id}/report", response={204: None})
def report_message(request: MemberRequest, message_id: int) -> None:
    services.report(message_id, request.user)


@router.put("/players/{int:user_id}/mute", response={204: None})
def mute(request: MemberRequest, user_id: int) -> None:
    blocks.mute(request.user, user_id, block=False)


@router.put("/players/{int:user_id}/block", response={204: None})
def block(request: MemberRequest, user_id: int) -> None:
    blocks.mute(request.user, user_id, block=True)


@router.delete("/players/{int:user_id}/mute", response={204: None})
def unmute_and_unblock(request: MemberRequest, user_id: int) -> None:
    blocks.unmute(request.user, user_id)
