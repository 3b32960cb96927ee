"""Mutes and blocks. A mute hides messages, and a block also keeps two members from meeting.

A block works both ways. `tests/guards/test_blocks.py` tries each way to reach another member.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Q

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, NotFound
from neocrush.chat.models import Mute
from neocrush.chat.signals import member_blocked


@transaction.atomic
def mute(user: User, other_id: int, *, block: bool) -> None:
    if other_id == user.pk:
        raise BadInput("You cannot mute or block yourself.")
    if not User.objects.filter(pk=other_id, is_guest=False).exists():
        raise NotFound("There is no such member.")
    Mute.objects.update_or_create(user=user, other_id=other_id, defaults={"is_block": block})
    if block:
        rooms.tell(rooms.own_room(user.pk), {"type": "blocked", "userId": other_id})
        rooms.changed(rooms.own_room(user.pk))
        for reader, author in [(user.pk, other_id), (other_id, user.pk)]:
            rooms.tell(rooms.own_room(reader), {"type": "muted", "userId": author})
        member_blocked.send(Mute, user_id=user.pk, other_id=other_id)


def unmute(user: User, other_id: int) -> None:
    user.mutes.filter(other=other_id).delete()


def kept_apart(user_ids: Collection[int]) -> defaultdict[int, set[int]]:
    """For each of these members, everyone whom they have blocked or who has blocked them."""
    blocks = Mute.objects.filter(Q(user__in=user_ids) | Q(other__in=user_ids), is_block=True)
    apart = defaultdict(set)
    for one, other in blocks.values_list("user", "other"):
        apart[one].add(other)
        apart[other].add(one)
    return apart


def kept_apart_from(user: User) -> set[int]:
    return kept_apart([user.pk])[user.pk]


def check_not_blocked(user: User, other_ids: Iterable[int | None], refusal: str) -> None:
    """Refuse something that would bring a member to any of these."""
    if not kept_apart_from(user).isdisjoint(other_ids):
        raise NotAllowed(refusal, code="blocked")


def unheard_by(user: User) -> set[int]:
    """Whom they have muted, and whom a block keeps from them."""
    mutes = Mute.objects.filter(Q(user=user) | Q(other=user, is_block=True))
    return {each for pair in mutes.values_list("user", "other") for each in pair} - {user.pk}


def blocked_pairs(user_ids: Collection[int]) -> set[frozenset[int]]:
    blocks = Mute.objects.filter(user__in=user_ids, other__in=user_ids, is_block=True)
    return {frozenset(pair) for pair in blocks.values_list("user", "other")}
