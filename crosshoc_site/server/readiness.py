"""`/readyz` tells a proxy whether to send requests here: not before the start, nor after SIGTERM.

Unlike `/healthz` it waits for no page thread and no database, so a busy site is not dropped, and
one with a fault can still say what is wrong.
"""

import os
import signal
import threading
from types import FrameType

from django.conf import settings

from crosshoc_site.foundation.web.asgi import Send

PATH = "/readyz"
# The Caddyfile asks every second.
NOTICE_SECONDS = 3

_is_stopping = threading.Event()


def notice_seconds() -> int:
    """How long a server goes on after SIGTERM. With no proxy there is nobody to tell."""
    has_proxy = settings.SECURE_SSL_REDIRECT or os.environ.get("FORWARDED_ALLOW_IPS")
    return NOTICE_SECONDS if has_proxy else 0


def watch_for_the_stop() -> None:
    """Call it once uvicorn has set its own handlers, which still do the stopping."""
    uvicorns = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def note(number: int, frame: FrameType | None) -> None:
        _is_stopping.set()
        if callable(stop := uvicorns[signal.Signals(number)]):
            stop(number, frame)

    for number in uvicorns:
        signal.signal(number, note)


async def answer(send: Send) -> None:
    status = 503 if _is_stopping.is_set() else 200
    headers = [(b"cache-control", b"no-store"), (b"content-length", b"0")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body"})
