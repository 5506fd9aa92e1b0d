"""Clients that connect and then dawdle."""

import shutil
import socket
import time
from contextlib import ExitStack

import pytest

from godel.server import connection
from godel.service.router import Router
from tests.server.serving import RAIN, eventually, serving

BEGUN = b"POST /route HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture(scope="module")
def client(_small, tmp_path_factory):
    with serving(shutil.copytree(_small, tmp_path_factory.mktemp("connections") / "home")) as opened:
        yield opened


def connect(client, sent=b""):
    opened = socket.create_connection(("127.0.0.1", int(client.url.rpartition(":")[2])), timeout=20)
    opened.sendall(sent)
    return opened


def is_dropped(opened, more):
    try:
        opened.sendall(more)
    except OSError:
        return True
    return False


@pytest.mark.parametrize("sent", [b"", BEGUN + b"X: ", BEGUN + b"Content-Length: 999999\r\n\r\n"])
def test_a_client_that_is_silent_or_trickles_is_dropped(client, monkeypatch, sent):
    monkeypatch.setattr(connection, "SECONDS_FOR_A_CLIENT", 0.2)
    with connect(client, sent) as opened:
        if sent:
            eventually(lambda: is_dropped(opened, b"a"))
        else:
            assert opened.recv(1) == b""


def test_headers_without_end_are_not_gathered(client):
    with connect(client, BEGUN + b"X: ") as opened, pytest.raises(ConnectionError):
        opened.sendall(b"a" * 50_000_000)


def test_the_servers_own_time_does_not_count_against_the_client(client, monkeypatch):
    monkeypatch.setattr(connection, "SECONDS_FOR_A_CLIENT", 0.5)
    monkeypatch.setattr(Router, "route_many", lambda *_, **__: time.sleep(0.8) or [])
    with connect(client, BEGUN + b'Content-Length: 13\r\n\r\n{"texts": []}') as opened:
        assert opened.recv(15) == b"HTTP/1.1 200 OK"


def test_when_files_run_short_the_longest_idle_connections_make_way(client, monkeypatch):
    monkeypatch.setattr(connection, "most_connections", lambda: 5)
    with ExitStack() as stack:
        idle = [stack.enter_context(connect(client)) for _ in range(20)]
        assert client.post("/route", json={"text": RAIN}).json()["route"] == "weather"
        assert {opened.recv(1) for opened in idle[:15]} == {b""}
        idle[-1].sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert idle[-1].recv(15) == b"HTTP/1.1 200 OK"
