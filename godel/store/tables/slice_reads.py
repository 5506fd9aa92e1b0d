"""Each read of the test slice."""

import sqlite3
from typing import NamedTuple


class Read(NamedTuple):
    variant: str
    after_line: int
    last_family: int
    stale: bool
    examples: int | None
    accuracy: float | None


def all_reads(db: sqlite3.Connection) -> list[Read]:
    return list(map(Read._make, db.execute(f"SELECT {', '.join(Read._fields)} FROM test_reads ORDER BY id")))


def was_read_between(db: sqlite3.Connection, local_times: tuple[str, str]) -> bool:
    query = "SELECT 1 FROM test_reads WHERE datetime(time, 'localtime') BETWEEN datetime(?) AND datetime(?)"
    return db.execute(query, local_times).fetchone() is not None


def begin_read(db: sqlite3.Connection, last_family: int, *, stale: bool) -> int:
    insert = "INSERT INTO test_reads (variant, after_line, last_family, stale) SELECT variant, lines, ?, ? FROM head"
    return int(db.execute(f"{insert} RETURNING id", (last_family, stale)).fetchall()[0][0])


def finish_read(db: sqlite3.Connection, read: int, examples: int, accuracy: float) -> None:
    db.execute("UPDATE test_reads SET examples = ?, accuracy = ? WHERE id = ?", (examples, accuracy, read))
