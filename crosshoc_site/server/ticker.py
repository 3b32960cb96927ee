"""Runs the jobs that features register, in every server process."""

import logging
import threading

from django.db import close_old_connections, connection

from crosshoc_site.foundation.background import jobs

logger = logging.getLogger(__name__)

REST_AFTER_FAILURE_SECONDS = 1.0


class Ticker:
    """One thread for each interval, so that slow housekeeping never delays a game's end."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=entry, name="ticker", daemon=True)
            for entry in jobs.SCHEDULE.items()
        ]

    def __enter__(self) -> None:
        for thread in self._threads:
            thread.start()

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(timeout=5)

    def _repeat(self, seconds: float, due: list[jobs.Job]) -> None:
        while not self._stopping.is_set():
            # The database may have restarted since the last round.
            close_old_connections()
            succeeded = [_run(job) for job in due]
            rest = seconds if all(succeeded) else max(seconds, REST_AFTER_FAILURE_SECONDS)
            self._stopping.wait(rest)
        connection.close()


def _run(job: jobs.Job) -> bool:
    try:
        job()
    except Exception:
        logger.exception("The job %s failed and will be tried again", job.__name__)
        close_old_connections()
        return False
    return True
