"""The Python API."""

import os
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from godel.corpus import lessons
from godel.corpus.texts import check_text
from godel.cpus import available_cpus
from godel.errors import BadInput
from godel.messages import Decision
from godel.router.model import Model
from godel.router.request_log import RequestLog
from godel.router.view import View
from godel.settings import find_home, load_settings
from godel.store import Store

_TEXTS_AT_ONCE = 2048


class Router:
    """Answers from the variant in force, and follows adoptions, rollbacks and edits by itself.

    One Router can be shared between threads, and survives a fork.
    """

    def __init__(self, home: Path, log_requests: bool | None = None) -> None:
        self._home, self._settings = home, load_settings(home)
        self._logs = self._settings.traffic.log_requests if log_requests is None else log_requests
        self._connect()
        with self._store.reading():
            self._seen = self._stamp()
            self._view = self._load(None)

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None, *, log_requests: bool | None = None) -> Self:
        """Open the workspace at `home`, else `GODEL_HOME`, else `./.godel`.

        Requests are stored only if `log_requests`, or failing that the setting of the same name, says so.
        """
        return cls(find_home(home), log_requests)

    @property
    def variant(self) -> str:
        return self._current().variant

    def route(self, text: str, *, read_only: bool = False) -> Decision:
        """With `read_only`, only routes declared read-only are on offer."""
        check_text(text, "the request")
        decision = self._current().decide([text], read_only, threads=1)[0]
        if self._log:
            self._log.add([text])
        return decision

    def route_many(self, texts: Iterable[str], *, read_only: bool = False) -> list[Decision]:
        """The same answers as `route` gives, all from one variant, computed on every core."""
        if isinstance(texts, str):
            raise BadInput("route_many takes a list of requests; for one, call route")
        texts = list(texts)
        for number, text in enumerate(texts, 1):
            check_text(text, f"request {number}")
        view, decisions = self._current(), []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            decisions += view.decide(texts[start : start + _TEXTS_AT_ONCE], read_only, available_cpus())
        if self._log:
            self._log.add(texts)
        return decisions

    def teach(self, text: str, route: str | None) -> None:
        """This text gets this answer from now on, and the next refit learns from it. None means no route."""
        # On a connection of its own, so that waiting for another writer holds up no request.
        with Store(self._home) as store, store.writing():
            lessons.teach(store.db, text, route)

    def close(self) -> None:
        if self._log:
            self._log.flush()
        self._view.model.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _connect(self) -> None:
        self._store, self._lock, self._process = Store(self._home), threading.Lock(), os.getpid()
        self._log = RequestLog(self._home, self._settings.traffic.most_requests) if self._logs else None

    def _stamp(self) -> tuple[str, int]:
        stamp: tuple[str, int] = self._store.db.execute("SELECT variant, edits FROM head, corpus").fetchone()
        return stamp

    def _current(self) -> View:
        if self._process != os.getpid():
            self._connect()  # An SQLite connection must not be used across a fork.
        with self._lock:
            if self._stamp() != self._seen:
                with self._store.reading():
                    self._view, self._seen = self._load(self._view.model), self._stamp()
            return self._view

    def _load(self, model: Model | None) -> View:
        variant = self._store.in_force()
        if model is None or model.variant != variant:
            model = Model(variant, self._store.artefacts.get, reuse=model)
        return View(self._store, model, self._settings)
