"""Idle time from an X server's MIT-SCREEN-SAVER extension.

The few requests are written to the socket directly. Xlib has no timeout, and exits the process when the
server goes away, as it does at every logout.
"""

import socket
import struct
from collections.abc import Sequence

from godel.gate.linux.desktop import Display
from godel.gate.linux.xauthority import SCHEME
from godel.gate.readings import TIMEOUT_SECONDS, Idle, Unreadable

_SUCCESS = 1
_QUERY_EXTENSION = 98
_SCREEN_SAVER_QUERY_INFO = 1


def read_x11(display: Display, cookies: Sequence[bytes]) -> Idle | None:
    """The display's idle time, or None for a socket that a server left behind."""
    name = f"X display :{display.number}"
    try:
        # With no cookie, a server may still admit a local user.
        for cookie in (*cookies, b""):
            with socket.socket(socket.AF_UNIX) as server:
                server.settimeout(TIMEOUT_SECONDS)
                server.connect(str(display.socket))
                if (window := _root_window(server, cookie)) is not None:
                    return Idle(_idle_milliseconds(server, window, name) / 1000, name)
    except (ConnectionRefusedError, FileNotFoundError) as error:
        if not display.named:
            return None
        raise Unreadable(f"{name} is not running", "correct or unset DISPLAY") from error
    except OSError as error:
        raise Unreadable(f"{name} did not answer: {error}") from error
    raise Unreadable(f"{name} refused the connection", "set XAUTHORITY to the desktop's cookie file")


def _root_window(server: socket.socket, cookie: bytes) -> int | None:
    """Open the connection as a little-endian client of protocol 11.0. None if the server refuses."""
    scheme = SCHEME if cookie else b""
    server.sendall(struct.pack("<cxHHHH2x", b"l", 11, 0, len(scheme), len(cookie)) + _pad(scheme) + _pad(cookie))
    status, words = struct.unpack("<B5xH", _receive(server, 8))
    if status != _SUCCESS:
        return None
    setup = _receive(server, 4 * words)
    vendor_length, formats = struct.unpack_from("<H3xB", setup, 16)
    first_screen = 32 + vendor_length + -vendor_length % 4 + 8 * formats
    return int.from_bytes(setup[first_screen : first_screen + 4], "little")


def _idle_milliseconds(server: socket.socket, window: int, name: str) -> int:
    if _extension(server, b"XWAYLAND") is not None:
        raise Unreadable(f"{name} is XWayland, which misses input to Wayland windows")
    opcode = _extension(server, b"MIT-SCREEN-SAVER")
    if opcode is None:
        raise Unreadable(f"{name} lacks the MIT-SCREEN-SAVER extension", "enable it in the X server")
    reply = _request(server, opcode, _SCREEN_SAVER_QUERY_INFO, struct.pack("<I", window))
    return int.from_bytes(reply[16:20], "little")


def _extension(server: socket.socket, name: bytes) -> int | None:
    present, opcode = _request(server, _QUERY_EXTENSION, 0, struct.pack("<H2x", len(name)) + _pad(name))[8:10]
    return opcode if present else None


def _request(server: socket.socket, major: int, minor: int, body: bytes) -> bytes:
    server.sendall(struct.pack("<BBH", major, minor, 1 + len(body) // 4) + body)
    # A first byte above 1 is an event. Every client is told when the keyboard's mapping changes.
    while (reply := _receive(server, 32))[0] > _SUCCESS:
        pass
    if reply[0] != _SUCCESS:
        raise ConnectionError(f"X error {reply[1]}")
    return reply


def _receive(server: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := server.recv(size - len(data))):
            raise ConnectionError("it closed the connection")
        data += more
    return data


def _pad(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)
