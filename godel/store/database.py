"""SQLite connections and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_WAIT_FOR_WRITERS_SECONDS = 60


def connect(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its side files the mode of the database.
    db = sqlite3.connect(path, _WAIT_FOR_WRITERS_SECONDS, isolation_level=None, check_same_thread=False)
    db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;")
    return db


def snapshot(path: Path) -> sqlite3.Connection:
    """A read-only copy in memory, for a folder in which SQLite cannot make its side files."""
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as source:
        source.backup(db)
    db.execute("PRAGMA query_only = ON")
    return db


def file_stamp(path: Path) -> tuple[int, int]:
    """When the database was last written, and how much more waits in its write-ahead log."""
    with suppress(FileNotFoundError):
        return path.stat().st_mtime_ns, path.with_name(f"{path.name}-wal").stat().st_size
    return path.stat().st_mtime_ns, 0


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
