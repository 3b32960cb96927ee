"""Asking for pages on a fixed schedule. A time runs from when its request was due."""

import http.client
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

from benchmarks.scale.services import cpu_seconds
from tests.processes import Server

CONNECTIONS = 8


def times_of(
    server: Server, addresses: Sequence[str], rate: float, cookies: Sequence[str] = ("",)
) -> list[float]:
    own = threading.local()

    def ask(address: str, cookie: str, due: float) -> float:
        if time.perf_counter() - getattr(own, "used_at", 0) > 2:
            own.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
        own.connection.request(
            "GET", address, headers={"Accept-Encoding": "gzip", "Cookie": cookie}
        )
        (response := own.connection.getresponse()).read()
        if response.status != 200:
            raise RuntimeError(f"{address} answered {response.status}")
        own.used_at = time.perf_counter()
        return own.used_at - due

    began, asked = time.perf_counter(), []
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        for number, (address, cookie) in enumerate(zip(addresses, cycle(cookies))):
            time.sleep(max((due := began + number / rate) - time.perf_counter(), 0))
            asked.append(threads.submit(ask, address, cookie, due))
    return [each.result() for each in asked]


def one_by_one(
    server: Server, addresses: Sequence[str], cookies: Sequence[str] = ("",)
) -> list[float]:
    """For warming up, and for a baseline that could keep no schedule."""
    return [
        times_of(server, [each], 1, [cookie])[0] for each, cookie in zip(addresses, cycle(cookies))
    ]


def idle_cpu_share(server: Server, seconds: float = 5) -> float:
    before = cpu_seconds(server.process.pid)
    time.sleep(seconds)
    return (cpu_seconds(server.process.pid) - before) / seconds


def cpu_each(
    server: Server,
    addresses: Sequence[str],
    rate: float,
    idle: float,
    cookies: Sequence[str] = ("",),
) -> float:
    """The server's own processor time for one request, less what its jobs would use anyway."""
    before, began = cpu_seconds(server.process.pid), time.perf_counter()
    times_of(server, addresses, rate, cookies)
    used = cpu_seconds(server.process.pid) - before
    return (used - idle * (time.perf_counter() - began)) / len(addresses)
