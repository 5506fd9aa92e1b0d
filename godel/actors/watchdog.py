"""Ends Ray's processes, and deletes its folder, if the driver is killed before it can.

Left alone, Ray's workers go on for minutes. This runs as a process of its own, and learns of the driver's end
when its standard input closes.
"""

import select
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

_LOOK_EVERY_SECONDS = 0.5


@contextmanager
def watching(processes: Iterable[psutil.Process], folder: Path) -> Iterator[None]:
    """When the block or this process ends, so do `processes` and all that they started."""
    command = [sys.executable, "-P", __file__, str(folder), *(str(process.pid) for process in processes)]
    # In a session of its own, so that what is sent to the driver's group does not end it first.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True):
        yield


def _watch(folder: str, pids: Iterable[int]) -> None:
    roots, seen = [], set()
    for pid in pids:
        with suppress(psutil.Error):
            roots.append(psutil.Process(pid))
    while True:
        # Once Ray's own processes die, their children can no longer be traced to them.
        for root in roots:
            with suppress(psutil.Error):
                seen.update(root.children(recursive=True))
        if select.select([sys.stdin], [], [], _LOOK_EVERY_SECONDS)[0]:
            break
    for process in (*roots, *seen):
        with suppress(psutil.Error):
            process.kill()  # psutil refuses if the id now belongs to another process.
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _watch(sys.argv[1], map(int, sys.argv[2:]))
