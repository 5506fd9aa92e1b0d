"""One open workspace."""

import sqlite3
from contextlib import AbstractContextManager, closing
from functools import cached_property
from pathlib import Path
from typing import Self

from godel.errors import BadInput
from godel.runtime.variant import Variant
from godel.store.artefacts import Artefacts
from godel.store.cache import Cache
from godel.store.database import connect, file_stamp, rewrite, scrub, snapshot, transaction
from godel.store.ledger import Ledger

FORMAT_VERSION = 1
DATABASE, ARTEFACTS, CACHE = "godel.db", "artefacts", "cache.db"
_CANNOT_WRITE = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


class Store:
    def __init__(self, home: Path) -> None:
        if not (home / DATABASE).is_file():
            raise BadInput(f"{home} is not a workspace; run `godel init FILE`, or name one with --home")
        self._snapshot_of: tuple[int, int] | None = None
        try:
            self.db = self._connect(home / DATABASE)
            (version,) = self.db.execute("PRAGMA user_version").fetchone()
        except sqlite3.DatabaseError as error:
            raise BadInput(f"{home / DATABASE} cannot be opened: {error}") from error
        if version != FORMAT_VERSION:
            self.db.close()
            fix = "upgrade godel" if version > FORMAT_VERSION else "restore it from a backup"
            raise BadInput(f"{home} has format {version} and this godel reads {FORMAT_VERSION}; {fix}")
        self.home = home
        self.ledger = Ledger(self.db)
        self.artefacts = Artefacts(home / ARTEFACTS)

    def _connect(self, path: Path) -> sqlite3.Connection:
        try:
            return connect(path)
        except sqlite3.OperationalError as error:
            # On a read-only or full disk it can still be read, unless a part of it is in the log.
            self._snapshot_of = file_stamp(path)
            if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE or self._snapshot_of[1]:
                raise
            return snapshot(path)

    @property
    def is_outdated(self) -> bool:
        """Only a store that could not write to its folder, and so holds a snapshot, can fall behind."""
        return self._snapshot_of is not None and self._snapshot_of != file_stamp(self.home / DATABASE)

    @classmethod
    def create(cls, home: Path) -> Self:
        (home / ARTEFACTS).mkdir(mode=0o700)
        schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        db = connect(home / DATABASE)
        db.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")
        db.close()
        return cls(home)

    @cached_property
    def cache(self) -> Cache:
        try:
            return Cache(self.home / CACHE)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise
            for path in self.home.glob(f"{CACHE}*"):
                path.unlink()  # It holds nothing that cannot be computed again.
            return Cache(self.home / CACHE)

    def in_force(self) -> Variant:
        head = self.ledger.head()
        if head is None:
            raise BadInput(f"{self.home} holds no router; restore it from a backup")
        return self.artefacts.variant(head)

    def writing(self) -> AbstractContextManager[None]:
        return transaction(self.db)

    def reading(self) -> AbstractContextManager[None]:
        return transaction(self.db, write=False)

    def erase_traces(self) -> None:
        """Drop deleted texts from the write-ahead log, and their vectors, even if those were just being encoded."""
        self.cache.keep_texts([text for (text,) in self.db.execute("SELECT id FROM texts")])
        scrub(self.db)

    def erase_every_trace(self) -> None:
        """Also rewrites both databases, which leaves no stale copy of a deleted row in any page."""
        self.erase_traces()
        rewrite(self.db)
        with closing(connect(self.home / CACHE)) as cache:
            rewrite(cache)

    def close(self) -> None:
        if "cache" in vars(self):
            self.cache.close()
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
