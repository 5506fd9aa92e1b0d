"""A real server in a thread of the test."""

import threading
import time
from contextlib import contextmanager

import httpx2

from godel.server.server import open_server

RAIN = "is it going to rain on sunday"


@contextmanager
def serving(home, host="127.0.0.1"):
    """A client that sends no token unless it is given `headers=client.key`."""
    with open_server(home, host, 0) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            url = f"http://127.0.0.1:{server.url.rpartition(':')[2]}"
            with httpx2.Client(base_url=url, trust_env=False, verify=False, timeout=60) as client:
                client.url, client.home, client.token = url, home, server.token
                client.key = {"Authorization": f"Bearer {server.token}"}
                yield client
        finally:
            server.stop()
            thread.join()


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)
