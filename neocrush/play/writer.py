"""Stores the swaps from all of a process's sockets in batches, one transaction for each."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor

from django.db import close_old_connections
from django.utils import timezone
from prometheus_client import Histogram

from crosshoc_site.foundation.background import right_of_way
from crosshoc_site.foundation.database.faults import refusal_on_a_socket
from crosshoc_site.foundation.web.refusals import Refusal
from neocrush.matches.move_schemas import MoveOut
from neocrush.matches.swaps import SwapRequest, record_swaps

logger = logging.getLogger(__name__)

MAX_BATCH = 200
# A transaction costs as much as four swaps, so a busy writer lets more of them gather.
GATHERS_SECONDS_A_SWAP, GATHERS_SECONDS_AT_MOST = 0.002, 0.015

BATCHES = Histogram(
    "crosshoc_move_batch_seconds",
    "Time from the arrival of a batch's first swap to its answer",
    buckets=[0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registry=None,
)


class Writer:
    """While one batch commits the next gathers. A lone swap waits for no timer.

    The writer has a thread, and therefore a database connection, that pages cannot occupy.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "move-writer")
        self._waiting: list[tuple[SwapRequest, asyncio.Future[MoveOut | Refusal]]] = []
        self._draining: asyncio.Task[None] | None = None

    def record(self, request: SwapRequest) -> asyncio.Future[MoveOut | Refusal]:
        answer: asyncio.Future[MoveOut | Refusal] = asyncio.get_running_loop().create_future()
        self._waiting.append((request, answer))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return answer

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
            requests, began = [request for request, _ in batch], time.monotonic()
            with right_of_way.moves.taking():
                answers = await asyncio.wrap_future(self._thread.submit(commit, requests))
            for (_, future), answer in zip(batch, answers, strict=True):
                if not future.cancelled():
                    future.set_result(answer)
            BATCHES.observe((timezone.now() - requests[0].arrived_at).total_seconds())
            gathering = min(GATHERS_SECONDS_A_SWAP * (len(batch) - 1), GATHERS_SECONDS_AT_MOST)
            if (left := began + gathering - time.monotonic()) > 0:
                await asyncio.sleep(left)


def commit(requests: list[SwapRequest]) -> list[MoveOut | Refusal]:
    """A failed batch is tried again singly, so that one bad swap cannot cost the others theirs."""
    try:
        return record_swaps(requests)
    except Exception:
        close_old_connections()
    return [_commit_alone(request) for request in requests]


def _commit_alone(request: SwapRequest) -> MoveOut | Refusal:
    try:
        return record_swaps([request])[0]
    except Exception as error:
        logger.exception("A swap in game %s was not stored", request.game_id)
        close_old_connections()
        return refusal_on_a_socket(error)


writer = Writer()
