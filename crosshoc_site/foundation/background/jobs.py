"""What a repeating job is. `crosshoc_site/schedule.py` lists all of them.

Every server process runs every job, so a job must lock or mark the rows that it works on.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

MINUTE = 60.0


@dataclass(frozen=True)
class Job:
    name: str
    run: Callable[[], object]
    """It may return the time at which it is next needed, which shortens its rest."""
    seconds: float
    """The rest between the end of one run and the start of the next."""


@dataclass(frozen=True)
class Pool:
    """Jobs that share some threads. A slow job holds one thread, and never runs beside itself."""

    threads: int
    jobs: list[Job]
    is_urgent: bool = False
    """The others give way to moves."""


def for_each(items: Iterable[T], work: Callable[[T], object]) -> None:
    """Work on every item before reporting failures, so that one bad row holds up no other."""
    failures = []
    for item in items:
        try:
            work(item)
        except Exception as error:
            failures.append(error)
    if failures:
        raise ExceptionGroup("Some items failed", failures)
