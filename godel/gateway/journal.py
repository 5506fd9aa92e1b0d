"""What the gateway stores while logging is on: searches, candidate examples and episodes."""

import logging
import math
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from godel.corpus.annotations import SchemaCheck
from godel.corpus.candidates import add_candidate
from godel.errors import BadInput
from godel.masking import MASK
from godel.runtime.arguments.marks import Annotation, Arguments, Schema
from godel.service.skills import Skills
from godel.store import Store
from godel.store.tables.routes import all_routes
from godel.store.tables.tools import tool_routes
from godel.store.tables.traffic import observe
from godel.tools.secrets import secrets_of
from godel.tools.servers import Servers

_PAUSE_THAT_ENDS_A_RUN_SECONDS = 120
_MOST_OPEN_RUNS = 20
_MOST_CALLS = 100

_log = logging.getLogger("godel")


@dataclass
class Step:
    """One call. Its maker fills in what came of it."""

    tool: str
    arguments: dict[str, JsonValue]
    result: JsonValue = None
    success: bool = False
    run: "_Run | None" = None


@dataclass
class _Run:
    """A search, and the calls that followed it."""

    request: str
    shown: Sequence[str]
    steps: list[Step] = field(default_factory=list)
    unfinished: int = 0
    ended: bool = False
    label: str | None = None

    def place(self, tool: str | None) -> float:
        return self.shown.index(tool) if tool in self.shown else math.inf


class Journal:
    """It works in order on a thread of its own, so a busy or full disk neither delays nor fails a call."""

    def __init__(self, home: Path, servers: Servers, most_requests: int) -> None:
        self._home, self._servers, self._most_requests = home, servers, most_requests
        self._writer, self._last_use = ThreadPoolExecutor(1), time.monotonic()
        self._first_secrets = secrets_of(home)  # A server may still run on a key that its file no longer has.
        # An agent may search several times before it calls anything.
        self._runs: deque[_Run] = deque(maxlen=_MOST_OPEN_RUNS)

    def searched(self, request: str, shown: Sequence[str]) -> None:
        self._later(self._open_run, _Run(request, shown))

    @contextmanager
    def calling(self, step: Step) -> Iterator[None]:
        self._later(self._begin, step)
        try:
            yield
        finally:
            self._later(self._finish, step)

    def end_runs(self) -> None:
        self._later(self._end_runs)

    def end_idle_runs(self) -> None:
        if self._runs and time.monotonic() - self._last_use > _PAUSE_THAT_ENDS_A_RUN_SECONDS:
            self.end_runs()

    def close(self) -> None:
        self.end_runs()
        self._writer.shutdown()

    def _later(self, work: Callable[..., None], *arguments: Any) -> None:
        def logged() -> None:
            try:
                work(*arguments)
            except (sqlite3.Error, OSError) as error:
                _log.warning("something was not logged: %s", error)
            except Exception:
                _log.exception("something was not logged")

        self._last_use = time.monotonic()
        with suppress(RuntimeError):  # It is closed.
            self._writer.submit(logged)

    def _open_run(self, run: _Run) -> None:
        if any(earlier.steps for earlier in self._runs):
            self._end_runs()
        run.request = secrets_of(self._home).mask(self._first_secrets.mask(run.request))
        self._runs.append(run)
        with Store(self._home) as store, store.writing():
            observe(store.db, [run.request], self._most_requests)

    def _begin(self, step: Step) -> None:
        """A call joins the open run whose search ranked its tool highest, else the latest."""
        if run := min(reversed(self._runs), key=lambda run: run.place(step.tool), default=None):
            step.run = run
            run.steps.append(step)
            run.unfinished += 1
            if len(run.steps) >= _MOST_CALLS:
                self._end_runs()

    def _finish(self, step: Step) -> None:
        if (run := step.run) is None:
            return
        run.unfinished -= 1
        self._record_if_over(run)
        # A tool that was not shown may serve another purpose, and one further down is often only a look-up.
        if step.success and run.place(step.tool) < run.place(run.label):
            run.label = step.tool
            with Store(self._home) as store, store.writing():
                known = tool_routes(store.db).get(step.tool)
                if known and (route := all_routes(store.db).get(known.route)):
                    add_candidate(store.db, run.request, route.id, self._to_learn(step, run.request, route.schema))

    def _to_learn(self, step: Step, request: str, schema: Schema | None) -> Arguments | None:
        """Nothing of a call that broke its tool's schema, that held a secret, or whose search did."""
        if schema and SchemaCheck(schema).problem(request, Annotation(arguments=step.arguments)):
            return None
        masked = secrets_of(self._home).mask_json(self._first_secrets.mask_json(step.arguments))
        return None if MASK in request or masked != step.arguments else step.arguments

    def _end_runs(self) -> None:
        while self._runs:
            run = self._runs.popleft()
            run.ended = True
            self._record_if_over(run)

    def _record_if_over(self, run: _Run) -> None:
        if not run.ended or run.unfinished or not run.steps:
            return
        # A failed call that the agent got past is no part of the way.
        *earlier, last = run.steps
        steps = [*(step for step in earlier if step.success), last]
        mask = self._first_secrets.mask_json
        calls = [{"tool": step.tool, "arguments": mask(step.arguments), "result": mask(step.result)} for step in steps]
        try:
            success = last.success and len(run.steps) < _MOST_CALLS
            Skills(self._home, self._servers).record(run.request, calls, success=success)
        except BadInput as error:
            _log.warning("an episode was not stored: %s", error)
