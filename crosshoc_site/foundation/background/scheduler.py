"""Runs the scheduled jobs on threads, and records how each one went."""

import logging
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from datetime import datetime, timedelta
from math import inf
from typing import Any

from django.db import close_old_connections, connection, transaction
from django.utils import timezone

from crosshoc_site.foundation.background import right_of_way
from crosshoc_site.foundation.background.call_stack import on_a_large_stack
from crosshoc_site.foundation.background.jobs import Job, Pool
from crosshoc_site.foundation.background.models import JobRun

logger = logging.getLogger(__name__)

REST_AFTER_FAILURE_SECONDS = 1.0
# Deadlines that are closer together than this are met in one run.
SHORTEST_REST_SECONDS = 0.1

# What has not been saved yet, by job. Some run several times a second, which is too often to write.
_outcomes: dict[str, dict[str, Any]] = {}
_lock = threading.Lock()
_running: set["_Agenda"] = set()


class Scheduler:
    def __init__(self, pools: list[Pool]) -> None:
        self._agendas = [_Agenda(pool) for pool in pools]
        self._threads = [
            threading.Thread(target=agenda.work, name="scheduler", daemon=True)
            for agenda in self._agendas
            for _ in range(agenda.pool.threads)
        ]

    def __enter__(self) -> None:
        _running.update(self._agendas)
        for thread in self._threads:
            thread.start()

    def __exit__(self, *exception: object) -> None:
        _running.difference_update(self._agendas)
        for agenda in self._agendas:
            agenda.close()
        for thread in self._threads:
            thread.join(timeout=5)


class _Agenda:
    """When each job of a pool is due. Its threads sleep until one is."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self._is_closed = pool, False
        self._due_at = dict.fromkeys(pool.jobs, 0.0)
        self._idle = set(pool.jobs)
        self._changed = threading.Condition()

    @on_a_large_stack
    def work(self) -> None:
        with nullcontext() if self.pool.is_urgent else right_of_way.moves.giving():
            while job := self._take():
                rest = run(job)
                with self._changed:
                    self._due_at[job] = min(self._due_at[job], time.monotonic() + rest)
                    self._idle.add(job)
        connection.close()

    def _take(self) -> Job | None:
        with self._changed:
            while not self._is_closed:
                job = min(self._idle, key=self._due_at.__getitem__, default=None)
                wait = self._due_at[job] - time.monotonic() if job else None
                if job and wait is not None and wait <= 0:
                    self._idle.remove(job)
                    self._due_at[job] = inf
                    # Another thread takes over the wait for the rest.
                    self._changed.notify()
                    return job
                self._changed.wait(wait)
        return None

    def hurry(self, work: Callable[[], object]) -> None:
        with self._changed:
            for job in (job for job in self.pool.jobs if job.run is work):
                self._due_at[job] = min(self._due_at[job], time.monotonic())
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()


def hurry(work: Callable[[], object]) -> None:
    """Have this process run that job now, or again as soon as it ends."""
    for agenda in list(_running):
        agenda.hurry(work)


def run(job: Job) -> float:
    """Return for how many seconds it should rest."""
    began = time.monotonic()
    try:
        # The database may have restarted since this thread's last job.
        close_old_connections()
        needed_at = job.run()
    except Exception:
        logger.exception('The job "%s" failed and will be tried again', job.name)
        _note(job, is_failing=True, failed_at=timezone.now(), error=traceback.format_exc())
        return max(job.seconds, REST_AFTER_FAILURE_SECONDS)
    now = timezone.now()
    _note(job, is_failing=False, succeeded_at=now, duration=time.monotonic() - began)
    if isinstance(needed_at, datetime):
        return min(max((needed_at - now).total_seconds(), SHORTEST_REST_SECONDS), job.seconds)
    return job.seconds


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
