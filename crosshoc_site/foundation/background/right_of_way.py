"""Lets urgent work have the interpreter to itself, since Python's threads have no priorities."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection

LONGEST_PAUSE_SECONDS = 0.05


class RightOfWay:
    def __init__(self) -> None:
        self._takers = 0
        self._road = threading.Condition()

    @contextmanager
    def taking(self) -> Iterator[None]:
        with self._road:
            self._takers += 1
        try:
            yield
        finally:
            with self._road:
                self._takers -= 1
                self._road.notify_all()

    @contextmanager
    def giving(self) -> Iterator[None]:
        """This thread pauses at its next query while anybody has taken it.

        A pause is earned back by working as long, so that urgent work without end cannot stop it.
        """
        patience, resumed_at = LONGEST_PAUSE_SECONDS, time.monotonic()

        def pause(execute: Callable[..., Any], *query: Any) -> Any:
            nonlocal patience, resumed_at
            began = time.monotonic()
            patience = min(patience + began - resumed_at, LONGEST_PAUSE_SECONDS)
            with self._road:
                self._road.wait_for(lambda: not self._takers, patience)
            resumed_at = time.monotonic()
            patience -= resumed_at - began
            return execute(*query)

        with connection.execute_wrapper(pause):
            yield


# A swap lets go of the interpreter at each step of each query, and then waits for any busy thread.
moves = RightOfWay()
