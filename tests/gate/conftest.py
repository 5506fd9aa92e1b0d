import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest


@pytest.fixture
def root() -> Iterator[Path]:
    """The file system of a machine with nothing attached. Its path is short enough to hold sockets."""
    with tempfile.TemporaryDirectory(prefix="gate-", dir="/tmp") as name:
        for folder in ("dev/pts", "proc/bus/input", "run/systemd/sessions", "sys/class", "tmp/.X11-unix"):
            Path(name, folder).mkdir(parents=True)
        yield Path(name)
