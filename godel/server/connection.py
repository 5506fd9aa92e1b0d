"""A connection whose client cannot hold it for ever. uvicorn times only the silence after an answer."""

import asyncio
import resource
import time
from typing import cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

SECONDS_FOR_A_CLIENT = 30
"""To take the last answer, and to send the whole of the next request."""
_MOST_BYTES_OF_HEADERS = 64 * 1024
_FILES_FOR_OTHER_USES = 128


def most_connections() -> int:
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return max(files - _FILES_FOR_OTHER_USES, files // 2) if files > 0 else 2**20


class Connection(HttpToolsProtocol):
    """When files run short, a new connection takes the place of the one whose client has kept it waiting longest."""

    _timer: asyncio.TimerHandle | None = None
    _waiting_since = 0.0
    _header_bytes: int | None = 0
    """None while a body is being read."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        if len(self.connections) >= most_connections():
            waiting = [other for other in cast("set[Connection]", self.connections) if other._timer]
            if waiting:
                min(waiting, key=lambda other: other._waiting_since)._drop()
        super().connection_made(transport)
        self._wait_for_the_client()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._stop_waiting()

    def data_received(self, data: "bytes | memoryview[int]") -> None:
        if self._header_bytes is not None:
            if self._header_bytes > _MOST_BYTES_OF_HEADERS:
                self._drop()
                return
            self._header_bytes += len(data)
        super().data_received(bytes(data))

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()
        if self.cycle and not self.cycle.response_complete and not self.flow.write_paused:
            self._stop_waiting()  # The server's own work takes as long as it takes.

    def on_response_complete(self) -> None:
        self._wait_for_the_client()
        super().on_response_complete()

    def pause_writing(self) -> None:
        self._wait_for_the_client()
        super().pause_writing()

    def _wait_for_the_client(self) -> None:
        self._stop_waiting()
        self._timer, self._waiting_since = self.loop.call_later(SECONDS_FOR_A_CLIENT, self._drop), time.monotonic()

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _drop(self) -> None:
        self._stop_waiting()
        self.connections.discard(self)
        self.transport.abort()  # `close` would wait for the client to take what is written.
