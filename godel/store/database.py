"""SQLite connections and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_WAIT_FOR_WRITERS_SECONDS = 60


def connect(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its side files the mode of the database.
    db = sqlite3.connect(path, _WAIT_FOR_WRITERS_SECONDS, isolation_level=None, check_same_thread=False)
    db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;")
    return db


@contextmanager
def transaction(db: sqlite3.Connection, *, write: bool = True) -> Iterator[None]:
    """All or nothing, and one consistent view. Inside another transaction it joins that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db:
        yield


def scrub(db: sqlite3.Connection) -> None:
    """Empty the write-ahead log, in which deleted rows would otherwise linger."""
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
