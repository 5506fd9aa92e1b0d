"""Gathering single requests that arrive together into one batch."""

import asyncio
import math
import threading
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from godel.cpus import available_cpus
from godel.errors import BadInput
from godel.runtime.decision import Decision
from godel.runtime.request import Request
from godel.service.router import SMALL_BATCH, Router


class _Waiting(NamedTuple):
    request: Request
    read_only: bool
    answer: asyncio.Future[Decision]


class Batcher:
    """A batch is whatever came while the workers were busy, so a lone request waits for nothing.

    A worker takes its next batch itself. Handed one by the event loop, it would idle until that woke.
    """

    def __init__(self, router: Router) -> None:
        self._router, self._closed, self._being_routed = router, False, 0
        self._waiting: deque[_Waiting] = deque()
        self._arrival = threading.Condition()
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(available_cpus())]
        for worker in self._workers:
            worker.start()

    async def route(self, request: Request, read_only: bool = False) -> Decision:
        answer: asyncio.Future[Decision] = asyncio.get_running_loop().create_future()
        with self._arrival:
            self._waiting.append(_Waiting(request, read_only, answer))
            self._arrival.notify()
        return await answer

    def close(self) -> None:
        with self._arrival:
            self._closed = True
            self._arrival.notify_all()
        for worker in self._workers:
            worker.join()

    def _work(self) -> None:
        batch: list[_Waiting] = []
        while batch := self._next_batch(finished=len(batch)):
            for read_only in {one.read_only for one in batch}:
                alike = [one for one in batch if one.read_only == read_only]
                answers = self._answers([one.request for one in alike], read_only)
                with suppress(RuntimeError):  # The loop has ended, and nobody waits.
                    alike[0].answer.get_loop().call_soon_threadsafe(_deliver, alike, answers)

    def _answers(self, requests: list[Request], read_only: bool) -> list[Decision | Exception]:
        try:
            return [*self._router.decide(requests, read_only=read_only)]
        except Exception as error:
            if isinstance(error, BadInput) and len(requests) > 1:  # A bad request fails alone.
                return [answer for one in requests for answer in self._answers([one], read_only)]
            return [error] * len(requests)

    def _next_batch(self, finished: int) -> list[_Waiting]:
        """A worker's share counts what the others hold, or batches would shrink while they are all busy."""
        with self._arrival:
            self._being_routed -= finished
            self._arrival.wait_for(lambda: self._waiting or self._closed)
            share = math.ceil((len(self._waiting) + self._being_routed) / len(self._workers))
            size = min(len(self._waiting), SMALL_BATCH, share)
            self._being_routed += size
            return [self._waiting.popleft() for _ in range(size)]


def _deliver(batch: list[_Waiting], answers: list[Decision | Exception]) -> None:
    for one, answer in zip(batch, answers, strict=True):
        if one.answer.cancelled():
            continue
        if isinstance(answer, Exception):
            one.answer.set_exception(answer)
        else:
            one.answer.set_result(answer)
