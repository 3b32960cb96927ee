"""Files that a server and the mail worker touch, so that others can tell that they are running.

The mail worker also tells Redis, for other machines. Only SQLite's importer asks about a server.
"""

import threading
import time
from contextlib import suppress

from django.conf import settings
from django.core.cache import cache

BEAT_SECONDS = 5.0
SERVER, MAIL_WORKER = "heartbeat", "mail-worker-heartbeat"


def beat(name: str = SERVER) -> None:
    (settings.DATA_DIR / name).touch()


def keep_beating(name: str) -> None:
    """For a process that has no scheduler."""

    def for_ever() -> None:
        while True:
            cache.set(name, True, 2 * BEAT_SECONDS)
            # A full disk may have room again by the next beat.
            with suppress(OSError):
                beat(name)
            time.sleep(BEAT_SECONDS)

    threading.Thread(target=for_ever, name=name, daemon=True).start()


def is_running(name: str) -> bool:
    path = settings.DATA_DIR / name
    is_here = path.exists() and time.time() - path.stat().st_mtime < 2 * BEAT_SECONDS
    return is_here or bool(cache.get(name))


def is_server_running() -> bool:
    return is_running(SERVER)
