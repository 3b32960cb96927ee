"""Keeps a crowd on Neo Crush's pages, as at a tournament's new round, from slowing the shop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

LONGEST_TURN_SECONDS = 0.15


class Lane:
    """Lets its requests through one at a time, in the order in which they came.

    A process runs one thread's Python at a time, so ten at once would finish no sooner, and would
    leave any other page a tenth of the processor, or no thread at all.
    """

    def __init__(self) -> None:
        self._free = asyncio.Lock()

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
