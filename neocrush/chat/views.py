from crosshoc_site.foundation.accounts.authentication import MemberRequest
from neocrush.chat import blocks
from neocrush.pages.shortcuts import member_action


@member_action
def mute(request: MemberRequest, user_id: int) -> None:
    blocks.mute(request.user, user_id, block=False)


@member_action
def block(request: MemberRequest, user_id: int) -> None:
    blocks.mute(request.user, user_id, block=True)


@member_action
def unmute_and_unblock(request: MemberRequest, user_id: int) -> None:
    blocks.unmute(request.user, user_id)
