from concurrent.futures import ThreadPoolExecutor
from resource import RUSAGE_SELF, getrusage

from crosshoc_site.foundation.background.call_stack import on_a_large_stack

TIMES = 2000


def descend(depth):
    return depth and descend(depth - 1)


def new_memory_pages(depth):
    before = getrusage(RUSAGE_SELF).ru_minflt
    for _ in range(TIMES):
        descend(depth)
    return getrusage(RUSAGE_SELF).ru_minflt - before


def test_deep_calls_use_the_same_memory_each_time():
    # A new thread, since the test's own is on a large stack already.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(on_a_large_stack(new_memory_pages), depth=700).result() < TIMES
