"""A file that a running server touches, so that an import can tell that a server is running."""

import time

from django.conf import settings

BEAT_SECONDS = 5.0


def beat() -> None:
    (settings.DATA_DIR / "heartbeat").touch()


def is_server_running() -> bool:
    path = settings.DATA_DIR / "heartbeat"
    return path.exists() and time.time() - path.stat().st_mtime < 2 * BEAT_SECONDS
