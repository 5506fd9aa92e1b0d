"""Idle time of terminals: reading input moves a terminal's access time, and printing does not."""

import grp
import time
from collections.abc import Iterator
from pathlib import Path

from godel.gate.readings import Idle

# Linux ptys and consoles, and macOS ptys.
_TERMINALS = ("pts/[0-9]*", "tty[0-9]*", "ttys[0-9][0-9][0-9]")
_SERIAL_PORTS = ("tty[A-Z]*", "hvc[0-9]*")


def read_terminals(dev: Path) -> Iterator[Idle]:
    for pattern in _TERMINALS + _SERIAL_PORTS:
        for path in dev.glob(pattern):
            try:
                status = path.stat()
            except FileNotFoundError:  # closed since it was listed
                continue
            if pattern in _TERMINALS or _is_for_login(status.st_gid):
                yield Idle(max(0.0, time.time() - status.st_atime), f"terminal {path.relative_to(dev)}")


def _is_for_login(gid: int) -> bool:
    # getty gives a serial port to this group. Other ports carry a GPS or a modem, which never rests.
    try:
        return gid == grp.getgrnam("tty").gr_gid
    except KeyError:
        return False
