"""Gathering single requests that arrive together into one `route_many` call."""

import asyncio
import math
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from godel.corpus.texts import check_text
from godel.cpus import available_cpus
from godel.messages import Decision
from godel.router.router import SMALL_BATCH, Router


class _Waiting(NamedTuple):
    text: str
    read_only: bool
    answer: asyncio.Future[Decision]


class Batcher:
    """A batch is whatever came while the workers were busy, so a lone request waits for nothing."""

    def __init__(self, router: Router) -> None:
        self._router, self._idle = router, available_cpus()
        self._workers = ThreadPoolExecutor(self._idle, "godel router")
        self._waiting: deque[_Waiting] = deque()

    async def route(self, text: str, read_only: bool = False) -> Decision:
        check_text(text, "the request")  # Here, so that a bad request fails alone.
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[Decision] = loop.create_future()
        self._waiting.append(_Waiting(text, read_only, answer))
        if len(self._waiting) == 1:
            loop.call_soon(self._dispatch)
        return await answer

    def close(self) -> None:
        self._workers.shutdown()

    def _dispatch(self) -> None:
        while self._waiting and self._idle:
            size = min(SMALL_BATCH, math.ceil(len(self._waiting) / self._idle))
            batch = [self._waiting.popleft() for _ in range(size)]
            self._idle -= 1
            work = asyncio.get_running_loop().run_in_executor(self._workers, self._decide, batch)
            work.add_done_callback(partial(self._deliver, batch))

    def _decide(self, batch: list[_Waiting]) -> list[Decision]:
        decisions = {
            flag: iter(self._router.route_many([one.text for one in batch if one.read_only == flag], read_only=flag))
            for flag in {one.read_only for one in batch}
        }
        return [next(decisions[one.read_only]) for one in batch]

    def _deliver(self, batch: list[_Waiting], work: asyncio.Future[list[Decision]]) -> None:
        self._idle += 1
        self._dispatch()
        for at, one in enumerate(batch):
            if one.answer.cancelled():
                continue
            if error := work.exception():
                one.answer.set_exception(error)
            else:
                one.answer.set_result(work.result()[at])
