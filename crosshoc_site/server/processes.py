"""The task worker as a child process that is restarted when it dies, and dies with the server."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

RESTART_AFTER_SECONDS = 2


def stop_when(parent_is_gone: Callable[[], object]) -> None:
    """Shut this process down once the blocking call returns."""

    def watch() -> None:
        parent_is_gone()
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, name="parent-watch", daemon=True).start()


class TaskWorker:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._supervisor = threading.Thread(target=self._supervise, name="worker", daemon=True)

    def __enter__(self) -> None:
        self._supervisor.start()

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._supervisor.join(timeout=10)

    def _supervise(self) -> None:
        # The child leaves when its standard input closes, which even a killed parent does.
        command = [sys.executable, "-m", "crosshoc_site", "work", "--until-input-ends"]
        while not self._stopping.is_set():
            with subprocess.Popen(command, stdin=subprocess.PIPE) as child:
                while child.poll() is None and not self._stopping.wait(0.5):
                    pass
            self._stopping.wait(RESTART_AFTER_SECONDS)
