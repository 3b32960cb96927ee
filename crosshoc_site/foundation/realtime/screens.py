"""Renders the live regions that this process's sockets have open, and sends the changed lines.

Sockets come and go on the event loop, and the rendering is a scheduled job.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from math import inf

from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.realtime import regions, rooms
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.realtime.broadcast import hub
from crosshoc_site.foundation.realtime.relay import Event
from crosshoc_site.foundation.web.schemas import as_text

SHORTEST_REST_SECONDS = 1.0
# So that no region takes over a twentieth of the process's time.
RESTS_FOR_ITS_WORK_TIMES = 20


@dataclass(eq=False)
class Watcher:
    reader: int
    send: Callable[[str], object]
    """Called on the scheduler's thread."""
    shown: str | None = None


class Screen:
    """One region at one address, for all who have it open."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.region, self.address, self.arguments = regions.find(name)
        self.topic = rooms.topic_of(self.region.room.format(**self.arguments))
        self.watchers: set[Watcher] = set()
        self.is_stale = False
        self._drawn_at = self._rests_until = -inf

    def hear(self, event: Event) -> None:
        self.is_stale |= event["message"]["type"] == "changed"

    def is_due(self, now: float) -> bool:
        is_wanted = self.is_stale or now >= self._drawn_at + self.region.every
        return is_wanted and now >= self._rests_until

    def draw(self) -> None:
        self.is_stale, self._drawn_at, spent = False, time.monotonic(), time.thread_time()
        watchers, message = list(self.watchers), cache(self._message)
        audience = Audience((each.reader for each in watchers), self.address)
        drawings = self.region.draw_for(audience, **self.arguments)
        for watcher in watchers:
            html = drawings.get(watcher.reader)
            if html is None or html != watcher.shown:
                watcher.send(message(watcher.shown, html))
            watcher.shown = html
        rest = RESTS_FOR_ITS_WORK_TIMES * (time.thread_time() - spent)
        self._rests_until = self._drawn_at + max(rest, SHORTEST_REST_SECONDS)

    def _message(self, old: str | None, new: str | None) -> str:
        """A line that the page has already is sent as its number."""
        if new is None:
            return as_text({"type": "gone", "region": self.name})
        known = {line: number for number, line in enumerate(old.split("\n"))} if old else {}
        lines = [known.get(line, line) for line in new.split("\n")]
        return as_text({"type": "region", "region": self.name, "lines": lines})


_screens: dict[str, Screen] = {}


@contextmanager
def watching(name: str, watcher: Watcher) -> Iterator[None]:
    if not (screen := _screens.get(name)):
        screen = _screens[name] = Screen(name)
        hub.subscribe(screen.topic, screen.hear)
    screen.watchers.add(watcher)
    screen.is_stale = True
    try:
        yield
    finally:
        screen.watchers.remove(watcher)
        if not screen.watchers:
            hub.unsubscribe(screen.topic, screen.hear)
            del _screens[name]


def draw_due() -> None:
    """The one with most watchers comes first."""
    now = time.monotonic()
    due = [screen for screen in list(_screens.values()) if screen.is_due(now)]
    due.sort(key=lambda screen: -len(screen.watchers))
    jobs.for_each((screen for screen in due if screen.watchers), Screen.draw)
