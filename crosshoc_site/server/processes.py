"""Runs the task worker as a child process, which restarts if it dies and ends with the server."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

from django.db import Error, connection
from django_tasks_db.models import DBTaskResult

LOOK_EVERY_SECONDS = 0.5
RESTART_AFTER_SECONDS = 2


def stop_when(parent_is_gone: Callable[[], object]) -> None:
    """Shut this process down once the blocking call returns."""

    def watch() -> None:
        parent_is_gone()
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, name="parent-watch", daemon=True).start()


def tidy_up_on_sigterm() -> None:
    """By default it ends the process at once, and no `finally` runs."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


class TaskWorker:
    """With `on_demand`, the child runs only while tasks wait, and its memory goes with it."""

    def __init__(self, queue: str, *, on_demand: bool = False) -> None:
        self._queue, self._on_demand = queue, on_demand
        self._stopping = threading.Event()
        self._supervisor = threading.Thread(target=self._supervise, name="worker", daemon=True)

    def __enter__(self) -> None:
        self._supervisor.start()

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._supervisor.join(timeout=10)

    def _supervise(self) -> None:
        while not self._stopping.is_set():
            has_failed = (not self._on_demand or self._has_work()) and self._run_child()
            self._stopping.wait(RESTART_AFTER_SECONDS if has_failed else LOOK_EVERY_SECONDS)
        connection.close()

    def _has_work(self) -> bool:
        try:
            return DBTaskResult.objects.ready().filter(queue_name=self._queue).exists()
        except Error:
            connection.close()
            return False

    def _run_child(self) -> int:
        # The child leaves when its standard input closes, which even a killed parent does.
        command = [sys.executable, "-m", "crosshoc_site", "work", "--until-input-ends"]
        command += ["--queue", self._queue, *(["--until-empty"] if self._on_demand else [])]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as child:
            while child.poll() is None and not self._stopping.wait(LOOK_EVERY_SECONDS):
                pass
        return child.returncode
