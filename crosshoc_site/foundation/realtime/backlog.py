"""How long this process's requests have been waiting for a page thread."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_since: dict[object, float] = {}


@contextmanager
def waiting() -> Iterator[object]:
    """Gives a place in the line, which counts until `leave` or the end of the block."""
    place = object()
    _since[place] = time.monotonic()
    try:
        yield place
    finally:
        leave(place)


def leave(place: object) -> None:
    _since.pop(place, None)


def longest_wait() -> float:
    now = time.monotonic()
    return now - min(list(_since.values()), default=now)
