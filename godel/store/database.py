"""SQLite connections and transactions."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from weakref import WeakSet

from godel.errors import BadInput

_WAIT_FOR_WRITERS_SECONDS = 60
_OLDEST_SQLITE = (3, 35)  # For RETURNING.
_MOST_LOG_BYTES = 4 * 2**20
_PRAGMAS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",  # Or large sorts, and VACUUM, write texts outside the workspace.
    "synchronous = EXTRA",  # Without a write-ahead log, FULL can lose the last commit to a power cut.
    "fullfsync = ON",  # On macOS, fsync stops at the drive's cache.
    "wal_autocheckpoint = 0",  # `_keep_the_log_short` takes its place.
    f"journal_size_limit = {_MOST_LOG_BYTES}",
)


class _Connection(sqlite3.Connection):
    """Unlike its base, it can be referred to weakly."""


class _Connections:
    """Those of one process.

    A fork inherits SQLite's record of the locks on a file, but not the locks. While an inherited connection is open,
    a new one takes none, and the parent may then delete the write-ahead log under it.
    """

    def __init__(self) -> None:
        self._lock, self._own, self._inherited = threading.Lock(), WeakSet[_Connection](), list[_Connection]()
        os.register_at_fork(after_in_child=self._forked)

    def open(self, path: Path) -> sqlite3.Connection:
        with self._lock:
            while self._inherited:
                self._inherited.pop().close()
            db = sqlite3.connect(
                path, _WAIT_FOR_WRITERS_SECONDS, isolation_level=None, check_same_thread=False, factory=_Connection
            )
            self._own.add(db)
            return db

    def _forked(self) -> None:
        self._lock = threading.Lock()
        for db in self._own:
            with suppress(sqlite3.ProgrammingError):  # It is closed already.
                if not db.in_transaction:  # Closing that would roll back in memory that the parent shares.
                    self._inherited.append(db)
        self._own.clear()


_connections = _Connections()


def connect(path: Path) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise BadInput(f"this Python has SQLite {sqlite3.sqlite_version} and godel needs 3.35; use a newer Python")
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its side files the mode of the database.
    db = _connections.open(path)
    db.executescript("".join(f"PRAGMA {pragma};" for pragma in _PRAGMAS))
    return db


def snapshot(path: Path) -> sqlite3.Connection:
    """A read-only copy in memory, for a folder in which SQLite cannot make its side files."""
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as source:
        return copy_in_memory(source)


def copy_in_memory(
    source: sqlite3.Connection, change: Callable[[sqlite3.Connection], None] = lambda _: None
) -> sqlite3.Connection:
    """Read-only, once `change` is made."""
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    source.backup(db)
    change(db)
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
    if write:
        _keep_the_log_short(db)


def _keep_the_log_short(db: sqlite3.Connection) -> None:
    """A checkpoint, with other writers locked out.

    SQLite's automatic one takes no such lock, and before 3.51.3 a write that races it can be lost.
    """
    # The commit stands whatever happens here, and the next one tries again.
    with suppress(OSError, sqlite3.OperationalError):
        path = Path(db.execute("PRAGMA database_list").fetchone()[2])
        if path.name and file_stamp(path)[1] > _MOST_LOG_BYTES:
            db.execute("BEGIN IMMEDIATE")
            with db, closing(connect(path)) as other:  # None can checkpoint inside its own transaction.
                other.execute("PRAGMA wal_checkpoint(PASSIVE)")


def scrub(db: sqlite3.Connection) -> None:
    """Empty the write-ahead log, in which deleted rows would otherwise linger."""
    give_up = time.monotonic() + _WAIT_FOR_WRITERS_SECONDS
    # It locks writers out itself. It reports being busy in a row, and does not wait for another checkpoint.
    while db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        if time.monotonic() > give_up:
            raise sqlite3.OperationalError("another program keeps reading the database")
        time.sleep(0.05)


def rewrite(db: sqlite3.Connection) -> None:
    """`secure_delete` zeroes a row where it lies, but not the copies that it left when pages were rebalanced."""
    try:
        db.execute("VACUUM")  # It needs room for a second copy.
    finally:
        scrub(db)


def damage_in(db: sqlite3.Connection) -> list[str]:
    # `quick_check` would not compare the indexes, through which the rotation and the budget read the ledger.
    return [found for (found,) in db.execute("PRAGMA integrity_check") if found != "ok"]
