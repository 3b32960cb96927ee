"""Keeps deep calls, as in templates and queries, from asking the system for memory over and over.

CPython holds frames in pieces of 16 KB, and frees a piece as soon as its first frame returns. A
loop that calls across the edge of one maps and unmaps memory each time round:
https://github.com/python/cpython/issues/142183. A larger frame gets a piece of the next power of
two, and all that it calls fits in the rest.
"""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# 128 KB, which leaves as much again. Only the part that is used takes up memory.
SLOTS = 2**14


def on_a_large_stack(function: Callable[P, T]) -> Callable[P, T]:
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        return function(*args, **kwargs)

    call.__code__ = call.__code__.replace(co_stacksize=SLOTS)
    return wraps(function)(call)
