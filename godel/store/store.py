"""One open workspace."""

import logging
import sqlite3
from contextlib import AbstractContextManager, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Self

from godel.errors import BadInput
from godel.runtime.variant import Variant
from godel.store.artefacts import Artefacts
from godel.store.cache import Cache
from godel.store.database import connect, copy_in_memory, file_stamp, rewrite, scrub, snapshot, transaction
from godel.store.ledger import Ledger
from godel.store.migration import FORMAT_VERSION, format_of, migrate
from godel.store.tables.texts import text_ids

DATABASE, ARTEFACTS, CACHE = "godel.db", "artefacts", "cache.db"
_CANNOT_WRITE = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


class Store:
    def __init__(self, home: Path) -> None:
        if not (home / DATABASE).is_file():
            raise BadInput(f"{home} is not a workspace; run `godel init FILE`, or name one with --home")
        self._snapshot_of: tuple[int, int] | None = None
        self.home, self.artefacts = home, Artefacts(home / ARTEFACTS)
        try:
            self.db = self._connect(home / DATABASE)
            if 0 < (version := format_of(self.db)) < FORMAT_VERSION:
                version = self._migrate()
        except sqlite3.DatabaseError as error:
            raise BadInput(f"{home / DATABASE} cannot be opened: {error}") from error
        if version != FORMAT_VERSION:
            self.db.close()
            fix = "upgrade godel" if version > FORMAT_VERSION else "restore it from a backup"
            raise BadInput(f"{home} has format {version} and this godel reads {FORMAT_VERSION}; {fix}")
        self.ledger = Ledger(self.db)

    def _migrate(self) -> int:
        try:
            migrate(self.db, self.artefacts)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE:
                raise
            # It can still answer, from a copy that is migrated in memory.
            self._snapshot_of = self._snapshot_of or file_stamp(self.home / DATABASE)
            with closing(self.db) as on_disk:
                self.db = copy_in_memory(on_disk, lambda copy: migrate(copy, self.artefacts))
        else:
            with suppress(sqlite3.OperationalError):  # For the secrets that it masked. The next night tries again.
                rewrite(self.db)
        return format_of(self.db)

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
        with closing(connect(home / DATABASE)) as db:
            db.execute("PRAGMA journal_mode = WAL")
            migrate(db, Artefacts(home / ARTEFACTS))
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

    def erase_traces(self, *, thoroughly: bool = False) -> None:
        """Drop deleted texts from the write-ahead logs, and their vectors, even if those were just being encoded.

        It follows a change that stands whatever happens here, so it only warns.
        """
        try:
            self.cache.keep_texts(text_ids(self.db))
            (self.cache.rewrite if thoroughly else self.cache.scrub)()
            (rewrite if thoroughly else scrub)(self.db)
        except (OSError, sqlite3.OperationalError) as error:
            logging.getLogger("godel").warning(
                "deleted texts may stay on disk until the next `godel forget`: %s", error
            )

    def close(self) -> None:
        if "cache" in vars(self):
            self.cache.close()
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
