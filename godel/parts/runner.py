"""Where heavy work runs: on threads by day, as Ray tasks at night."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from threadpoolctl import threadpool_limits

Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Is told what is being done, how much of it is done, and how much there is."""


class Runner(Protocol):
    cpus: int

    def map(
        self, what: str, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], *, bulky: bool = False
    ) -> Iterator[Result]:
        """Call `function` with each tuple of arguments, side by side. Results come in order, each when ready.

        `bulky` calls leave much memory behind in the process that ran them.
        """

    def report(self, what: str, done: int, total: int) -> None: ...


class ThreadRunner:
    def __init__(self, cpus: int, progress: Progress | None = None) -> None:
        self.cpus, self._progress = cpus, progress

    def map(
        self, what: str, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], *, bulky: bool = False
    ) -> Iterator[Result]:
        self.report(what, 0, len(calls))
        # One BLAS thread a call, as in a Ray task, so that day and night fit the same weights.
        with threadpool_limits(1), ThreadPoolExecutor(self.cpus) as pool:
            for done, result in enumerate(pool.map(lambda arguments: function(*arguments), calls), 1):
                self.report(what, done, len(calls))
                yield result

    def report(self, what: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(what, done, total)
