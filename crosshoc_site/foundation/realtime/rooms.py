"""Rooms: the named channels that a page follows, such as `lobby` or `team.<game>.1`.

Most events only say that something has changed, on which the live regions are drawn again.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.broadcast import coalesce_on_commit, publish_on_commit
from crosshoc_site.foundation.web.refusals import NotFound

UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
NUMBER = "[1-9][0-9]{0,17}"


@dataclass(frozen=True)
class Kind:
    pattern: str
    admits: Callable[..., object]
    """Called with the member or None, and the pattern's groups."""
    has_chat: bool = False


def anyone(user: User | None) -> bool:
    return True


_OWN = Kind(f"user[.]({NUMBER})", lambda user, key: user and user.pk == int(key))


def enter(room: str, user: User | None, kinds: Collection[Kind]) -> Kind:
    """Refuse a room that is neither the member's own nor of one of `kinds` that admits them."""
    for kind in (_OWN, *kinds):
        if (found := re.fullmatch(kind.pattern, room)) and kind.admits(user, *found.groups()):
            return kind
    raise NotFound("There is no such room, or it is not yours.")


def topic_of(room: str) -> str:
    return f"live.{room}"


def own_room(user_id: int) -> str:
    return f"user.{user_id}"


def tell(room: str, message: dict[str, Any], kept_from: Collection[int] = ()) -> None:
    """The sockets of the members in `kept_from` are sent nothing."""
    event = {"message": message | {"room": room}, "kept_from": list(kept_from)}
    publish_on_commit(topic_of(room), event)


def changed(room: str) -> None:
    event = {"message": {"type": "changed", "room": room}, "version": 0}
    coalesce_on_commit({topic_of(room): event})


def eviction_topic(user_id: int) -> str:
    return f"evict.{user_id}"


def evict(user_id: int) -> None:
    """For a member who has lost a right. Their pages reconnect, and each room is checked again."""
    publish_on_commit(eviction_topic(user_id), {})
