"""Sends events to a game's watchers a few at a time, so that they never delay its players."""

import asyncio
from collections.abc import Callable
from operator import itemgetter
from typing import TypeAlias

from crosshoc_site.foundation.database.batches import batches
from crosshoc_site.foundation.realtime.relay import Event

Listener: TypeAlias = Callable[[Event], None]

TOLD_AT_ONCE, PAUSE_SECONDS = 5, 0.001


def merged(one: Event, other: Event) -> Event:
    """The event with the higher `version`, and the `moments` of both."""
    older, newer = sorted([one, other], key=itemgetter("version"))
    return newer | {"moments": [*older.get("moments", ()), *newer.get("moments", ())]}


class Crowd:
    """They are told a few at a time, so that a player's swap never waits behind all of them.

    What comes during one round is merged for the next, so a larger crowd hears less often.
    """

    def __init__(self) -> None:
        self.listeners: set[Listener] = set()
        self._untold: list[Event] = []
        self._telling: asyncio.Task[None] | None = None

    def tell(self, event: Event) -> None:
        if self._untold and "version" in self._untold[-1] and "version" in event:
            event = merged(self._untold.pop(), event)
        self._untold.append(event)
        if self._telling is None or self._telling.done():
            self._telling = asyncio.create_task(self._go_round())

    async def _go_round(self) -> None:
        while self._untold:
            events, self._untold = self._untold, []
            for few in batches(list(self.listeners), TOLD_AT_ONCE):
                for listener in self.listeners.intersection(few):
                    for event in events:
                        listener(event)
                await asyncio.sleep(PAUSE_SECONDS)
