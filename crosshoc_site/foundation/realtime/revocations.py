"""Checks a member's open sockets again when they sign out, are banned or change password."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from crosshoc_site.foundation.accounts.models import Revocation

# A revocation is written a moment before the change itself, and clocks differ a little.
OVERLAP = timedelta(seconds=5)


class Watch:
    def __init__(self) -> None:
        self._listeners: dict[int, set[Callable[[], object]]] = {}
        self._looked_at = timezone.now()

    @contextmanager
    def telling(self, user_id: int, listener: Callable[[], object]) -> Iterator[None]:
        """The listener is called from another thread, and maybe more than once."""
        self._listeners.setdefault(user_id, set()).add(listener)
        try:
            yield
        finally:
            self._listeners[user_id].remove(listener)
            if not self._listeners[user_id]:
                del self._listeners[user_id]

    def look(self) -> None:
        now = timezone.now()
        recent = Revocation.objects.filter(at__gt=self._looked_at - OVERLAP)
        for user_id in set(recent.values_list("user", flat=True)):
            for listener in list(self._listeners.get(user_id, ())):
                listener()
        self._looked_at = now


watch = Watch()
