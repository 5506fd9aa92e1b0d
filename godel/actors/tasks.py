"""Heavy work as Ray tasks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayTaskError
from threadpoolctl import threadpool_limits

from godel.errors import BadInput
from godel.parts.pretrained.source import Source
from godel.parts.runner import Result

_PATIENCE_FOR_A_WORKER_SECONDS = 60


class _Shipped(NamedTuple):
    """A model with its files, for a worker that shares no disk with the driver."""

    source: Source
    files: dict[str, bytes]


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    with threadpool_limits(1), ExitStack() as folders:

        def arrived(argument: Any) -> Any:
            if isinstance(argument, _Shipped):
                return argument.source.copied(argument.files, Path(folders.enter_context(TemporaryDirectory())))
            return argument

        return function(*map(arrived, arguments))


@ray.remote(num_cpus=1)
def _task(*call: Any) -> Any:
    return _call(*call)


@ray.remote(num_cpus=1, max_calls=1)
def _last_task_of_its_worker(*call: Any) -> Any:
    return _call(*call)


def _after_one_ends(running: list[Any]) -> list[Any]:
    """Ray runs a lost worker's tasks on another, and would wait for ever if there were none."""
    while True:
        ended, left = ray.wait(running, timeout=_PATIENCE_FOR_A_WORKER_SECONDS, fetch_local=False)
        if ended:
            return left
        if not ray.cluster_resources().get("CPU"):
            for task in running:
                ray.cancel(task)
            raise BadInput("the cluster has no worker with a CPU left; start one, or mend ray_config.yaml")


class RayRunner:
    def __init__(self, cpus: int, subject: str, *, on_cluster: bool) -> None:
        self.cpus, self._subject, self._on_cluster = cpus, subject, on_cluster

    def map(
        self, what: str, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], *, bulky: bool = False
    ) -> Iterator[Result]:
        # An argument that several calls share is stored once.
        distinct = {id(argument): argument for arguments in calls for argument in arguments}
        stored = {identity: ray.put(self._for_workers(argument)) for identity, argument in distinct.items()}
        tasks: list[Any] = []
        running: list[Any] = []
        for at in range(len(calls)):
            while len(tasks) <= at or tasks[at] in running:
                # A cluster may have more CPUs than `num_cpus` allows.
                while len(running) < self.cpus and len(tasks) < len(calls):
                    task = _last_task_of_its_worker if bulky and len(tasks) >= len(calls) - self.cpus else _task
                    named = task.options(name=f"{what} {len(tasks) + 1} of {len(calls)}: {self._subject}")
                    tasks.append(named.remote(function, *(stored[id(argument)] for argument in calls[len(tasks)])))
                    running.append(tasks[-1])
                running = _after_one_ends(running)
            try:
                yield ray.get(tasks[at])
            except RayTaskError as error:
                raise error.cause from None

    def report(self, what: str, done: int, total: int) -> None:
        """The dashboard shows progress, by the names of tasks."""

    def _for_workers(self, argument: Any) -> Any:
        return _Shipped(argument, argument.files()) if self._on_cluster and isinstance(argument, Source) else argument
