"""Collecting garbage in a server, where a collection stops every thread and so every move."""

import gc
import time
from datetime import datetime, timedelta

from django.utils import timezone

SHORTEST_REST_SECONDS = 60
REST_FOR_EACH_SECOND = 1000


def collect_seldom() -> None:
    """What is loaded by now is left out for good, and full collections are left to the schedule.

    Young collections are kept rare. In a crowd each one visits every player's newest state, which
    takes about 50 ms for 2,000 players, however low the threshold is.
    """
    gc.freeze()
    gc.set_threshold(10_000, 1, 100_000)


def collect_all() -> datetime:
    """Ended games and closed sockets would otherwise stay for hours. Return when to do it again."""
    # Not by the wall clock, or a busy machine would put it off while garbage piles up.
    began = time.thread_time()
    gc.collect()
    rest = max(REST_FOR_EACH_SECOND * (time.thread_time() - began), SHORTEST_REST_SECONDS)
    return timezone.now() + timedelta(seconds=rest)
