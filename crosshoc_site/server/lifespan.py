"""What each server process runs beside its requests."""

import multiprocessing
import sys
from importlib import import_module

from django.conf import settings

from crosshoc_site.foundation.background import memory
from crosshoc_site.foundation.background.scheduler import Scheduler
from crosshoc_site.foundation.realtime.broadcast import hub
from crosshoc_site.foundation.web.asgi import Receive, Scope, Send
from crosshoc_site.schedule import SCHEDULE
from crosshoc_site.server import readiness
from crosshoc_site.server.processes import stop_when


async def lifespan(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    if parent := multiprocessing.parent_process():
        stop_when(parent.join)
    readiness.watch_for_the_stop()
    _favour_quick_answers()
    async with hub.running():
        with Scheduler(SCHEDULE):
            await send({"type": "lifespan.startup.complete"})
            await receive()
    await send({"type": "lifespan.shutdown.complete"})


def _favour_quick_answers() -> None:
    # A thread that is back from the database waits this long for a busy one to give way.
    sys.setswitchinterval(0.0005)
    # Views too are loaded by then.
    import_module(settings.ROOT_URLCONF)
    memory.collect_seldom()
