"""Heavy work as Ray tasks."""

from collections.abc import Callable, Sequence
from typing import Any

import ray
from threadpoolctl import threadpool_limits

from godel.training.runner import Result


@ray.remote(num_cpus=1)
def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    with threadpool_limits(1):
        return function(*arguments)


class RayRunner:
    def __init__(self, cpus: int, subject: str) -> None:
        self.cpus, self._subject = cpus, subject

    def map(self, what: str, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]]) -> list[Result]:
        # An argument that several calls share is stored once.
        distinct = {id(argument): argument for arguments in calls for argument in arguments}
        stored = {identity: ray.put(argument) for identity, argument in distinct.items()}
        tasks: list[Any] = []
        for number, arguments in enumerate(calls, 1):
            if len(tasks) >= self.cpus:  # A cluster may have more cores than `num_cpus` allows.
                ray.wait(tasks, num_returns=len(tasks) - self.cpus + 1, fetch_local=False)
            named = _call.options(name=f"{what} {number} of {len(calls)}: {self._subject}")
            tasks.append(named.remote(function, *(stored[id(argument)] for argument in arguments)))
        results: list[Result] = ray.get(tasks)
        return results

    def report(self, what: str, done: int, total: int) -> None:
        """The dashboard shows progress, by the names of tasks."""
