"""What each server process runs beside its requests."""

import multiprocessing

from crosshoc_site.common.asgi import Receive, Scope, Send
from crosshoc_site.common.broadcast import hub
from crosshoc_site.server.processes import stop_when
from crosshoc_site.server.ticker import Ticker


async def lifespan(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    if parent := multiprocessing.parent_process():
        stop_when(parent.join)
    async with hub.running():
        with Ticker():
            await send({"type": "lifespan.startup.complete"})
            await receive()
    await send({"type": "lifespan.shutdown.complete"})
