"""What became of each night, missed ones included."""

import sqlite3

from godel.message import Message

_NIGHTS_KEPT = 400


class Night(Message):
    started: str
    missed: bool = False
    """The gate was shut, so it never began."""
    trials: int = 0
    adoptions: int = 0
    reason: str
    """Why it ended."""


def add_night(db: sqlite3.Connection, night: Night, *, in_place_of_last: bool) -> None:
    if in_place_of_last:
        db.execute("DELETE FROM nights WHERE id = (SELECT max(id) FROM nights)")
    db.execute(
        "INSERT INTO nights (started, missed, trials, adoptions, reason) "
        "VALUES (:started, :missed, :trials, :adoptions, :reason)",
        night.model_dump(),
    )
    db.execute("DELETE FROM nights WHERE id <= last_insert_rowid() - ?", (_NIGHTS_KEPT,))


def recent_nights(db: sqlite3.Connection, count: int) -> list[Night]:
    """Newest first."""
    fields = list(Night.model_fields)
    rows = db.execute(f"SELECT {', '.join(fields)} FROM nights ORDER BY id DESC LIMIT ?", (count,))
    return [Night(**dict(zip(fields, row, strict=True))) for row in rows]
