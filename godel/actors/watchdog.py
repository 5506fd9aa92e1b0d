"""Ends Ray's processes, and deletes its folder, if the driver is killed before it can.

Left alone, Ray's workers go on for minutes. This runs as a process of its own, and learns of the driver's end
when its standard input closes.
"""

import os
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
def watching(folder: Path) -> Iterator[None]:
    """When the block or this process ends, so does every process whose HOME is `folder`, and all that they started."""
    command = [sys.executable, "-P", __file__, str(folder), str(os.getpid())]
    # In a session of its own, so that what is sent to the driver's group does not end it first.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True):
        yield


def _living_in(folder: str, processes: Iterable[psutil.Process]) -> Iterator[psutil.Process]:
    for process in processes:
        with suppress(psutil.Error):
            if process.environ().get("HOME") == folder:
                yield from (process, *process.children(recursive=True))


def _watch(folder: str, driver: int) -> None:
    seen: set[psutil.Process] = set()
    family: list[psutil.Process] = []
    while not select.select([sys.stdin], [], [], _LOOK_EVERY_SECONDS)[0]:
        # A worker overwrites its environment with its title, and cannot be traced once its parent dies.
        with suppress(psutil.Error):
            parent = psutil.Process(driver)
            if (now := parent.children(recursive=True)) != family:  # To sort them out reads every process many times.
                seen.update(_living_in(folder, parent.children()))
                family = now
    for _ in range(2):  # One may start another just before it is killed.
        for process in seen.union(_living_in(folder, psutil.process_iter())):
            with suppress(psutil.Error):
                process.kill()  # psutil refuses if the id now belongs to another process.
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _watch(sys.argv[1], int(sys.argv[2]))
