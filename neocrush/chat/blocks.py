from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q

from crosshoc_site.accounts.models import User
from crosshoc_site.common.errors import BadInput, NotFound
from crosshoc_site.live import rooms
from neocrush.chat.models import Mute


def mute(user: User, other_id: int, *, block: bool) -> None:
    if other_id == user.pk:
        raise BadInput("You cannot mute or block yourself.")
    if not User.objects.filter(pk=other_id, is_guest=False).exists():
        raise NotFound("There is no such member.")
    Mute.objects.update_or_create(user=user, other_id=other_id, defaults={"is_block": block})
    if block:
        rooms.tell(rooms.own_room(user.pk), {"type": "blocked", "userId": other_id})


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


def blocked_pairs(user_ids: Collection[int]) -> set[frozenset[int]]:
    blocks = Mute.objects.filter(user__in=user_ids, other__in=user_ids, is_block=True)
    return {frozenset(pair) for pair in blocks.values_list("user", "other")}
