"""The files and folders that were given to `init` and `add`."""

import sqlite3
from enum import StrEnum
from typing import NamedTuple

from godel.errors import BadInput


class State(StrEnum):
    WAITING = "waiting"
    LEARNED = "learned"
    HELD = "held"
    """It contradicts what the router knows, and no test can say which side is true."""
    REFUSED = "refused"
    UNDONE = "undone"


class Import(NamedTuple):
    number: int
    source: str
    time: str | None
    rows: int
    sync: bool
    accepted: bool
    state: str
    revision: int
    """Of the corpus, when it last began to wait."""
    line: int | None
    """Of the ledger, that last judged it."""

    @property
    def is_left_out(self) -> bool:
        return self.state in (State.HELD, State.REFUSED)

    def covers(self, file: str) -> bool:
        return file == self.source or file.startswith(f"{self.source}/")


_FIELDS = ", ".join(Import._fields)


def all_imports(db: sqlite3.Connection) -> list[Import]:
    return list(map(Import._make, db.execute(f"SELECT {_FIELDS} FROM imports ORDER BY number")))


def existing_import(db: sqlite3.Connection, number: int) -> Import:
    for found in all_imports(db):
        if found.number == number:
            return found
    raise BadInput(f"there is no import {number}; `godel imports` lists them")


def create_import(db: sqlite3.Connection, source: str, time: str, rows: int, *, sync: bool) -> int:
    insert = "INSERT INTO imports (source, time, rows, sync, state) VALUES (?, ?, ?, ?, ?) RETURNING number"
    return int(db.execute(insert, (source, time, rows, sync, State.WAITING)).fetchall()[0][0])


def update_import(db: sqlite3.Connection, changed: Import) -> None:
    update = "UPDATE imports SET state = ?, accepted = ?, revision = ?, line = ? WHERE number = ?"
    db.execute(update, (changed.state, changed.accepted, changed.revision, changed.line, changed.number))
