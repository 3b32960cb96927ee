"""Keeps a crowd on Neo Crush's pages, as at a tournament's new round, from slowing the shop."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from django.db import connection

LONGEST_TURN_SECONDS = 0.15
# For all of one request, so that a shop that is never idle cannot stop the lane.
LONGEST_PAUSE_SECONDS = 0.05


class Lane:
    """Lets its requests through one at a time, in the order in which they came.

    A process runs one thread's Python at a time, so ten at once would finish no sooner, and would
    leave any other page a tenth of the processor, or no thread at all.
    """

    def __init__(self) -> None:
        self._free = asyncio.Lock()
        self._overtaking = 0
        self._road = threading.Condition()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """A slow request goes on beside the next one, so that it cannot hold up the lane."""
        await self._free.acquire()
        ended = asyncio.get_running_loop().create_future()
        ended.add_done_callback(lambda _: self._free.release())
        limit = ended.get_loop().call_later(LONGEST_TURN_SECONDS, ended.cancel)
        try:
            yield
        finally:
            limit.cancel()
            ended.cancel()

    @contextmanager
    def overtaking(self) -> Iterator[None]:
        """Around a page that is not in the lane, on its thread."""
        with self._road:
            self._overtaking += 1
        try:
            yield
        finally:
            with self._road:
                self._overtaking -= 1
                self._road.notify_all()

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Around the lane's own page, which pauses at its next query while another overtakes.

        Threads have no priorities in Python, so two pages at once would each take twice as long.
        """
        patience = LONGEST_PAUSE_SECONDS

        def pause(execute: Callable[..., Any], *query: Any) -> Any:
            nonlocal patience
            began = time.monotonic()
            with self._road:
                self._road.wait_for(lambda: not self._overtaking, patience)
            patience -= time.monotonic() - began
            return execute(*query)

        with connection.execute_wrapper(pause):
            yield
