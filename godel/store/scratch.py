"""Folders of work under way. One that a killed command left holds texts, so the workspace keeps a way to it."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

BACKUP = ".partial-backup-"


@contextmanager
def backup_scratch(home: Path, beside: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=BACKUP, dir=beside) as name, _locked(folder := Path(name).absolute()):
        with suppress(OSError):  # A read-only workspace can be backed up too.
            (home / folder.name).symlink_to(folder)
        yield folder
    with suppress(OSError):
        delete_abandoned(home)


def delete_abandoned(home: Path) -> None:
    for folder in home.glob(".init-*"):
        shutil.rmtree(folder)
    for link in [path for path in home.iterdir() if path.name.startswith(BACKUP)]:
        with suppress(BlockingIOError):  # That backup is running.
            with suppress(FileNotFoundError):
                if (folder := link.resolve()).name == link.name:
                    with _locked(folder):
                        shutil.rmtree(folder)
            link.unlink(missing_ok=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise
        except OSError:  # Not every disk has locks.
            pass
        yield
    finally:
        os.close(descriptor)
