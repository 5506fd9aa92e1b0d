"""The Python API."""

import os
import threading
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from godel.cpus import available_cpus
from godel.errors import BadInput
from godel.runtime.arguments.marks import Arguments
from godel.runtime.decision import Decision
from godel.runtime.model import Model
from godel.runtime.request import Request
from godel.service.follow_ups import After, is_answer
from godel.service.loading import load_in_force
from godel.service.offers import offered
from godel.service.request_log import RequestLog
from godel.service.requests import Values, many_requests, one_request
from godel.service.served import Served
from godel.service.terms import served_terms
from godel.service.view import View
from godel.settings import find_home, load_settings
from godel.store import Store
from godel.store.store import DATABASE
from godel.store.tables.state import corpus_state, head_and_edits
from godel.tools.secrets import secrets_of

if TYPE_CHECKING:
    from godel.service.annotations import Entities

SMALL_BATCH = 16
"""Up to this many texts, starting threads costs more than it saves."""
_TEXTS_AT_ONCE = 2048
# A model's first answer is slow: a written core has to start its child.
_WARM_UP = Request("hello")


class Router:
    """Answers from the variant in force, and follows adoptions, rollbacks, edits and a new workspace by itself.

    One Router can be shared between threads, and survives a fork. The first request to meet a new variant
    loads it, and other threads answer from the old one meanwhile.
    """

    def __init__(self, home: Path, log_requests: bool | None = None, *, loads_on_request: bool = True) -> None:
        """Without `loads_on_request`, only `catch_up` loads a new variant. Edits apply at once all the same."""
        self._home, self._log_requests, self._loads_on_request = home, log_requests, loads_on_request
        self._lock, self._loading, self._process, self._generation = threading.Lock(), threading.Lock(), os.getpid(), 0
        self._open_workspace()

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None, *, log_requests: bool | None = None) -> Self:
        """Open the workspace at `home`, else `GODEL_HOME`, else `./.godel`.

        Requests are stored only if `log_requests`, or failing that the setting of the same name, says so.
        """
        return cls(find_home(home), log_requests)

    @property
    def variant(self) -> str:
        return self._current().model.name

    @property
    def generation(self) -> int:
        """It rises whenever another workspace has taken the place of the last. Raises while there is none."""
        if _identity(self._home) != self._identity:
            self._look()
        return self._generation

    def awaited(self) -> str | None:
        """The digest of the variant in force, if answers still come from another."""
        return self._look()[1]

    def catch_up(self) -> None:
        """Load the variant in force, unless another thread is doing so. If that fails, the old one stays."""
        if not self.awaited() or not self._loading.acquire(blocking=False):
            return
        try:
            generation, (view, awaited) = self._generation, self._look()
            if awaited:
                with Store(self._home) as store:
                    model = load_in_force(store, reuse=view.model)
                View(model, view.terms).decide([_WARM_UP], False, threads=1)
                with self._lock:
                    if generation == self._generation:  # Another workspace's routes have other numbers.
                        self._answer_from(model)
        finally:
            self._loading.release()

    def route(
        self,
        text: str,
        *,
        read_only: bool = False,
        values: Values | None = None,
        after: After | None = None,
        now: datetime | str | None = None,
    ) -> Decision:
        """With `read_only`, only routes declared read-only are on offer.

        `values` gives known values by the argument's name, in place of the workspace's lists of those names.
        With `after`, the text may answer what that decision had `missing`. Dates count from `now`.
        """
        return self.decide([one_request(text, values, after, now)], read_only=read_only)[0]

    def route_many(
        self,
        texts: Iterable[str],
        *,
        read_only: bool = False,
        values: Values | None = None,
        after: After | Sequence[After | None] | None = None,
        now: datetime | str | None = None,
    ) -> list[Decision]:
        """The same answers as `route` gives, all from one variant, computed on every CPU.

        `after` is one decision for all the texts, or a list with a decision or None for each.
        """
        if isinstance(texts, str):
            raise BadInput("route_many takes a list of requests; for one, call route")
        return self.decide(many_requests(list(texts), values, after, now), read_only=read_only)

    def decide(self, requests: Sequence[Request], *, read_only: bool = False) -> list[Decision]:
        """For requests that are checked already, each with values and a moment of its own."""
        view, decisions = self._current(), []
        threads = available_cpus() if len(requests) > SMALL_BATCH else 1
        for start in range(0, len(requests), _TEXTS_AT_ONCE):
            decisions += view.decide(requests[start : start + _TEXTS_AT_ONCE], read_only, threads)
        if self._log:
            # "four of us" means nothing without its question, so it is no traffic to learn from or ask about.
            pairs = [pair for pair in zip(requests, decisions, strict=True) if not is_answer(*pair)]
            self._log.add([(request.text, _served(request, decision, view)) for request, decision in pairs])
        return decisions

    def teach(
        self, text: str, route: str | None, *, entities: "Entities | None" = None, arguments: Arguments | None = None
    ) -> None:
        """This text gets this answer from now on, and the next refit learns from it. None means no route.

        `entities` say where its arguments stand, and `arguments` gives them all by value.
        With neither, only the route is taught.
        """
        from godel.service.annotations import annotation_of
        from godel.service.lessons import teach_checked

        annotation = annotation_of(text, entities, arguments)
        # On a connection of its own, so that waiting for another writer holds up no request.
        with Store(self._home) as store, store.writing():
            teach_checked(store, text, route, annotation, secrets_of(self._home, self._settings))

    def close(self) -> None:
        if self._log:
            self._log.flush()
        self._view.model.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_workspace(self, reuse: Model | None = None) -> None:
        """If this fails, nothing has changed."""
        identity, settings = _identity(self._home), load_settings(self._home)
        with ExitStack() as on_failure:
            store = on_failure.enter_context(Store(self._home))
            model = load_in_force(store, reuse)
            on_failure.pop_all()
        self._store, self._settings = store, settings
        self.logs_requests = settings.traffic.log_requests if self._log_requests is None else self._log_requests
        self._start_log()
        self._answer_from(model)
        self._generation += 1
        self._identity = identity

    def _start_log(self) -> None:
        self._log = RequestLog(self._home, self._settings) if self.logs_requests else None

    def _reconnect(self) -> None:
        self._store, self._lock, self._loading = Store(self._home), threading.Lock(), threading.Lock()
        self._start_log()
        self._process = os.getpid()

    def _current(self) -> View:
        view, awaited = self._look()
        if awaited and self._loads_on_request:
            self.catch_up()
            return self._view
        return view

    def _look(self) -> tuple[View, str | None]:
        """The view, with every edit so far, and the variant in force if that is another."""
        if self._process != os.getpid():
            self._reconnect()  # An SQLite connection must not be used across a fork.
        with self._lock:
            if _identity(self._home) != self._identity:
                earlier = self._store
                self._open_workspace(reuse=self._view.model)
                earlier.close()
            elif self._store.is_outdated:
                self._store = Store(self._home)
            head, edits = head_and_edits(self._store.db)
            if edits != self._edits or self._tools_have_changed():
                self._answer_from(self._view.model)
            return self._view, None if head == self._digest else head

    def _answer_from(self, model: Model) -> None:
        # The model that this replaces is not closed, since a request may be using it. Its children end with it.
        db = self._store.db
        with self._store.reading():
            terms = served_terms(self._store, self._settings)
            terms, self._tools_have_changed = offered(self._store, self._settings.tools, terms)
            self._view, self._edits = View(model, terms), corpus_state(db).edits
        self._digest = model.variant.digest


def _served(request: Request, decision: Decision, view: View) -> str | None:
    """A request's own values are not stored, so an audit could not decide it again."""
    return Served.of(decision, request.text, view.terms.routes).model_dump_json() if request.values else None


def _identity(home: Path) -> tuple[int, int] | None:
    """Of the database's file. No other gets its number while a connection holds it open, even if it is deleted."""
    try:
        status = os.stat(f"{home}/{DATABASE}")  # noqa: PTH116 - before every request, and a Path is slower.
    except OSError:
        return None
    return status.st_dev, status.st_ino
