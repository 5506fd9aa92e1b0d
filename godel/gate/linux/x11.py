"""Idle time from an X server's MIT-SCREEN-SAVER extension.

libxcb is handed a connected socket: given a display's name, it would fall back to TCP and wait without limit.
"""

import os
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from godel.gate.linux.desktop import Display
from godel.gate.linux.xauthority import SCHEME
from godel.gate.readings import TIMEOUT_SECONDS, Idle, Unreadable

_STDERR = 2
_stderr_lock = threading.Lock()


def read_x11(display: Display, cookies: Sequence[bytes]) -> Idle | None:
    """The display's idle time, or None for a socket that a server left behind."""
    name = f"X display :{display.number}"
    try:
        # With no cookie, a server may still admit a local user.
        for cookie in (*cookies, b""):
            with socket.socket(socket.AF_UNIX) as server:
                server.settimeout(TIMEOUT_SECONDS)
                server.connect(str(display.socket))
                if idle := _ask(server, cookie, name):
                    return idle
    except (ConnectionRefusedError, FileNotFoundError) as error:
        if not display.named:
            return None
        raise Unreadable(f"{name} is not running", "correct or unset DISPLAY") from error
    except OSError as error:
        raise Unreadable(f"{name} did not answer: {error}") from error
    raise Unreadable(f"{name} refused the connection", "set XAUTHORITY to the desktop's cookie file")


def _ask(server: socket.socket, cookie: bytes, name: str) -> Idle | None:
    """None if the server refuses the cookie."""
    try:
        from xcffib import Connection, ConnectionException, XcffibException, screensaver
    except OSError as error:  # A machine with no X server need not have it.
        raise Unreadable(f"{name} cannot be read without libxcb", "install libxcb") from error

    with _time_limit(server):
        try:
            with _no_stderr():  # libxcb prints each refusal there.
                connection = Connection(fd=os.dup(server.fileno()), auth=SCHEME + b":" + cookie if cookie else None)
        except ConnectionException:
            return None
        try:
            if _has_extension(connection, "XWAYLAND"):
                raise Unreadable(f"{name} is XWayland, which misses input to Wayland windows")
            if not _has_extension(connection, "MIT-SCREEN-SAVER"):
                raise Unreadable(f"{name} lacks the MIT-SCREEN-SAVER extension", "enable it in the X server")
            info = connection(screensaver.key).QueryInfo(connection.setup.roots[0].root).reply()
            return Idle(info.ms_since_user_input / 1000, name)
        except XcffibException as error:
            raise ConnectionError("it closed the connection or sent an error") from error
        finally:
            connection.disconnect()


def _has_extension(connection: Any, name: str) -> bool:
    return bool(connection.core.QueryExtension(len(name), name).reply().present)


@contextmanager
def _time_limit(server: socket.socket) -> Iterator[None]:
    """libxcb has no timeout, but stops waiting when its socket is shut down."""

    def give_up() -> None:
        late.set()
        server.shutdown(socket.SHUT_RDWR)

    late, timer = threading.Event(), threading.Timer(TIMEOUT_SECONDS, give_up)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        if late.is_set():
            raise TimeoutError("timed out")


@contextmanager
def _no_stderr() -> Iterator[None]:
    with _stderr_lock, Path(os.devnull).open("wb") as nowhere, os.fdopen(os.dup(_STDERR), "wb") as stderr:
        try:
            os.dup2(nowhere.fileno(), _STDERR)
            yield
        finally:
            os.dup2(stderr.fileno(), _STDERR)
