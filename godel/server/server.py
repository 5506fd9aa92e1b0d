"""Listening."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path

import uvicorn

from godel.errors import BadInput
from godel.server.app import open_app
from godel.server.connection import Connection

_HEADERS = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
]
_SECONDS_TO_FINISH = 10


class Server:
    def __init__(self, listener: socket.socket, token: str, on_loopback: bool, config: uvicorn.Config) -> None:
        host, port = listener.getsockname()[:2]
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        self.token, self.on_loopback = token, on_loopback
        self._listener, self._uvicorn = listener, uvicorn.Server(config)

    def run(self) -> None:
        """Until `stop`, SIGINT or SIGTERM. Requests that are under way are finished first."""
        self._uvicorn.run([self._listener])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


@contextmanager
def open_server(home: Path, host: str, port: int) -> Iterator[Server]:
    """With the router loaded and the port taken. Port 0 takes any that is free."""
    with _listen(host, port) as listener:
        on_loopback = ip_address(listener.getsockname()[0]).is_loopback
        with open_app(home, on_loopback=on_loopback) as app:
            config = uvicorn.Config(
                app,
                access_log=False,  # It would hold ?token=.
                log_level="warning",
                headers=_HEADERS,
                http=Connection,
                lifespan="off",
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=_SECONDS_TO_FINISH,
                ws="none",
            )
            yield Server(listener, app.access.token, on_loopback, config)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        # Resolved first, because `bind` would take an empty name for every interface.
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise BadInput(f"port {port} of {host!r} cannot be used ({error}); choose another --host or --port") from None
