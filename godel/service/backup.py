"""`godel backup`: the whole workspace as one file."""

from pathlib import Path

from godel.message import Message
from godel.store.backup import write_backup


class Backup(Message):
    file: str
    bytes: int
    folder: str
    """What `tar -xf` makes of it, which is a workspace."""


def back_up(home: Path, file: Path) -> Backup:
    file = file.absolute()
    folder = write_backup(home, file)
    return Backup(file=str(file), bytes=file.stat().st_size, folder=folder)
