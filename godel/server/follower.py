"""Loading each new variant in the background, so that no request waits for it."""

import logging
import threading
import time
from typing import Self

from godel.errors import BadInput
from godel.server.access import Access
from godel.service.router import Router

_LOOK_SECONDS = 0.1
_RETRY_SECONDS = 5.0


class Follower:
    """For a Router that does not load on request. It follows for the length of a `with` block."""

    def __init__(self, router: Router, access: Access) -> None:
        self.problem: str | None = None
        """Why the variant in force is not the one that answers."""
        self._router, self._access, self._stop = router, access, threading.Event()
        self._thread = threading.Thread(target=self._follow, name="godel follower", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def _follow(self) -> None:
        awaited, failed, retry_at = None, None, 0.0
        while not self._stop.wait(_LOOK_SECONDS):
            trouble = "the workspace cannot be opened, so nothing is answered"
            try:
                self._access.refresh()
                trouble = "the variant in force cannot be loaded, so the one before it answers"
                awaited = self._router.awaited()
                if awaited and awaited == failed and time.monotonic() < retry_at:
                    continue
                self._router.catch_up()
                self.problem = None
            except Exception as error:  # Whatever the cause, it may pass.
                failed, retry_at = awaited, time.monotonic() + _RETRY_SECONDS
                self._complain(f"{trouble}: {error if isinstance(error, BadInput) else repr(error)}")

    def _complain(self, problem: str) -> None:
        if problem != self.problem:
            logging.getLogger("godel").warning(problem)
        self.problem = problem
