"""How far erasing has got. A text goes in one transaction, and what was made from it in later steps."""

import sqlite3
from collections.abc import Iterable


def erasures(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT erasures FROM corpus").fetchone()[0])


def note_erasure(db: sqlite3.Connection) -> None:
    db.execute("UPDATE corpus SET erasures = erasures + 1")


def is_swept(db: sqlite3.Connection) -> bool:
    """Whether the files have been rid of all that was erased."""
    return bool(db.execute("SELECT swept >= erasures FROM corpus").fetchone()[0])


def note_swept(db: sqlite3.Connection, until: int) -> None:
    db.execute("UPDATE corpus SET swept = max(swept, ?)", (until,))


def tainted(db: sqlite3.Connection) -> set[str]:
    return {digest for (digest,) in db.execute("SELECT artefact FROM tainted")}


def set_tainted(db: sqlite3.Connection, digests: Iterable[str]) -> None:
    db.execute("DELETE FROM tainted")
    db.executemany("INSERT INTO tainted VALUES (?)", ((digest,) for digest in digests))
