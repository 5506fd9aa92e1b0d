"""Storing routed requests, for users who turn that on, without making a request wait for the disk."""

import logging
import sqlite3
import threading
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from godel.errors import BadInput
from godel.settings import Settings
from godel.store import Store
from godel.store.tables.traffic import observe
from godel.tools.secrets import secrets_of

_GATHER_SECONDS = 1.0


class RequestLog:
    def __init__(self, home: Path, settings: Settings) -> None:
        self._home, self._settings, self._most = home, settings, settings.traffic.most_requests
        self._waiting: deque[tuple[str, str | None]] = deque(maxlen=self._most)
        self._timer: threading.Timer | None = None
        self._lock, self._writing = threading.Lock(), threading.Lock()

    def add(self, requests: Iterable[tuple[str, str | None]]) -> None:
        """Each text with what it was served, if that cannot be found again."""
        with self._lock:
            self._waiting.extend(requests)
            if self._timer is None:
                # Python waits for this thread before it exits, so a program that never closes loses nothing.
                self._timer = threading.Timer(_GATHER_SECONDS, self.flush)
                self._timer.daemon = False
                self._timer.start()

    def flush(self) -> None:
        with self._writing:
            with self._lock:
                requests = list(self._waiting)
                self._waiting.clear()
                if self._timer:
                    self._timer.cancel()
                self._timer = None
            if not requests:
                return
            try:
                mask = secrets_of(self._home, self._settings).mask
                texts = [mask(text) for text, _ in requests]
                served = [one if text == masked else None for (text, one), masked in zip(requests, texts, strict=True)]
                with Store(self._home) as store, store.writing():
                    observe(store.db, texts, self._most, served)
            except (sqlite3.Error, OSError, BadInput) as error:
                # A full disk must not fail requests that were already answered.
                logging.getLogger("godel").warning("%d requests were not logged: %s", len(requests), error)
