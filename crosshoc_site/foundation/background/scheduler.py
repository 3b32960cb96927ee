"""Runs the scheduled jobs on threads, and records how each one went."""

import logging
import threading
import time
import traceback
from contextlib import nullcontext
from datetime import timedelta
from math import inf
from typing import Any

from django.db import close_old_connections, connection, transaction
from django.utils import timezone

from crosshoc_site.foundation.background import right_of_way
from crosshoc_site.foundation.background.jobs import Job, Pool
from crosshoc_site.foundation.background.models import JobRun

logger = logging.getLogger(__name__)

REST_AFTER_FAILURE_SECONDS = 1.0

# What has not been saved yet, by job. Some run ten times a second, which is too often to write.
_outcomes: dict[str, dict[str, Any]] = {}
_lock = threading.Lock()


class Scheduler:
    def __init__(self, pools: list[Pool]) -> None:
        self._stopping = threading.Event()
        self._due_at = {job: 0.0 for pool in pools for job in pool.jobs}
        self._threads = [
            threading.Thread(target=self._work, args=[pool], name="scheduler", daemon=True)
            for pool in pools
            for _ in range(pool.threads)
        ]

    def __enter__(self) -> None:
        for thread in self._threads:
            thread.start()

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(timeout=5)

    def _work(self, pool: Pool) -> None:
        with nullcontext() if pool.is_urgent else right_of_way.moves.giving():
            self._repeat(pool.jobs)
        connection.close()

    def _repeat(self, jobs: list[Job]) -> None:
        # A job that is running elsewhere can be due again this soon.
        longest_nap = min(job.seconds for job in jobs)
        while not self._stopping.is_set():
            with _lock:
                job = min(jobs, key=self._due_at.__getitem__)
                if (wait := self._due_at[job] - time.monotonic()) <= 0:
                    self._due_at[job] = inf
            if wait > 0:
                self._stopping.wait(min(wait, longest_nap))
            else:
                rest = job.seconds if run(job) else max(job.seconds, REST_AFTER_FAILURE_SECONDS)
                self._due_at[job] = time.monotonic() + rest


def run(job: Job) -> bool:
    """Return whether it succeeded."""
    began = time.monotonic()
    try:
        # The database may have restarted since this thread's last job.
        close_old_connections()
        job.run()
    except Exception:
        logger.exception('The job "%s" failed and will be tried again', job.name)
        _note(job, is_failing=True, failed_at=timezone.now(), error=traceback.format_exc())
        return False
    _note(job, is_failing=False, succeeded_at=timezone.now(), duration=time.monotonic() - began)
    return True


def _note(job: Job, **outcome: Any) -> None:
    with _lock:
        _outcomes[job.name] = _outcomes.get(job.name, {}) | outcome | {"interval": job.seconds}


def save_outcomes() -> None:
    """A failure that the database itself caused is kept until it can be written."""
    with _lock:
        unsaved = dict(_outcomes)
    with transaction.atomic():
        # In one order, so that two processes cannot deadlock.
        for name, outcome in sorted(unsaved.items()):
            if not JobRun.objects.filter(name=name).update(**outcome):
                JobRun.objects.bulk_create([JobRun(name=name, **outcome)], ignore_conflicts=True)
        # These have left the schedule.
        since = timezone.now() - timedelta(days=1)
        JobRun.objects.exclude(succeeded_at__gt=since).exclude(failed_at__gt=since).delete()
    with _lock:
        for name, outcome in unsaved.items():
            if _outcomes[name] is outcome:
                del _outcomes[name]
