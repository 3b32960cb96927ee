"""The ticker's list of jobs, which features join in `ready()`.

Every server process runs every job, so a job claims its work in the database.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeAlias

Job: TypeAlias = Callable[[], object]

MINUTE = 60.0
SCHEDULE: defaultdict[float, list[Job]] = defaultdict(list)


def every(seconds: float, job: Job) -> None:
    SCHEDULE[seconds].append(job)
