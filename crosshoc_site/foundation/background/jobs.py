"""The ticker's list of jobs, which features join in `ready()`.

Every server process runs every job, so a job claims its work in the database.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Job: TypeAlias = Callable[[], object]

MINUTE = 60.0
SCHEDULE: defaultdict[float, list[Job]] = defaultdict(list)


def every(seconds: float, job: Job) -> None:
    SCHEDULE[seconds].append(job)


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
