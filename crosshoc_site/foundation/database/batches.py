from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Well inside the number of parameters that any SQLite build takes.
IDS_A_STATEMENT = 500


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
