"""The personal lists behind `mine=`. A feature that owns one adds it in `ready()`."""

from collections.abc import Callable, Iterable

from crosshoc_site.foundation.accounts.models import User

GAME_IDS: dict[str, Callable[[User], Iterable[int]]] = {
    "wishlist": lambda user: user.wishes.values_list("game_id", flat=True),
}
