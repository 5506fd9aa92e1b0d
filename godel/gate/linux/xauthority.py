"""The user's cookies for an X display."""

import io
import socket
from collections.abc import Iterator, Mapping
from pathlib import Path

SCHEME = b"MIT-MAGIC-COOKIE-1"
_ANY_HOST = 0xFFFF


def find_cookies(number: str, root: Path, environ: Mapping[str, str], runtime: Path) -> list[bytes]:
    files = [
        *([Path(environ["XAUTHORITY"])] if "XAUTHORITY" in environ else []),
        *([Path(environ["HOME"], ".Xauthority")] if "HOME" in environ else []),
        # Where GDM and SDDM put them, for jobs that have no XAUTHORITY.
        runtime / "gdm/Xauthority",
        *runtime.glob("xauth_*"),
        *(root / "tmp").glob("xauth_*"),
    ]
    return list(dict.fromkeys(cookie for file in files for cookie in _cookies(file, number)))


def _cookies(file: Path, number: str) -> Iterator[bytes]:
    try:
        entries = io.BytesIO(file.read_bytes() if file.is_file() else b"")
    except OSError:
        return
    # An entry is an address family and four strings, each after its length; numbers are 16-bit big-endian.
    while family := entries.read(2):
        host, display, scheme, cookie = (entries.read(int.from_bytes(entries.read(2))) for _ in range(4))
        here = int.from_bytes(family) == _ANY_HOST or host == socket.gethostname().encode()
        if here and display in (b"", number.encode()) and scheme == SCHEME:
            yield cookie
