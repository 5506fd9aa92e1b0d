"""Requests that came without a label."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from godel.store.tables.texts import erase_unless_labelled, store_text

# A request whose family has a label teaches nothing new, and might belong to a fold that is held out.
_UNLABELLED = (
    "FROM traffic r JOIN texts t ON t.id = r.text WHERE r.text NOT IN (SELECT text FROM taught) "
    "AND NOT EXISTS (SELECT 1 FROM texts twin JOIN examples e ON e.text = twin.id WHERE twin.shape = t.shape)"
)


class Request(NamedTuple):
    id: int
    text_id: int
    text: str
    family: str


def observe(db: sqlite3.Connection, texts: Iterable[str], most: int) -> int:
    """Store the requests that are new, and erase the oldest past `most`. Returns how many were new."""
    before = last_request(db)
    for text in [text for text in texts if text.strip()][-most:]:
        insert = "INSERT INTO traffic (text) SELECT :id WHERE NOT EXISTS (SELECT 1 FROM traffic WHERE text = :id)"
        db.execute(insert, {"id": store_text(db, text)})
    last = last_request(db)
    oldest = db.execute("DELETE FROM traffic WHERE id <= ? RETURNING text", (last - most,)).fetchall()
    erase_unless_labelled(db, oldest)
    return last - before


def last_request(db: sqlite3.Connection) -> int:
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'traffic'").fetchone()
    return int(row[0]) if row else 0


def unlabelled(db: sqlite3.Connection, until: int | None = None) -> list[Request]:
    """Oldest first, one for each family.

    For each request that has aged out, one past `until` is let in. Otherwise a recipe that learns from traffic
    would lose it, and every refit would be refused for drift.
    """
    within = "r.id < ? + (SELECT min(id) FROM traffic)"
    query = f"SELECT min(r.id), t.id, t.text, t.shape {_UNLABELLED} AND {within} GROUP BY t.shape ORDER BY 1"
    return list(map(Request._make, db.execute(query, (last_request(db) if until is None else until,))))


def count_unlabelled(db: sqlite3.Connection) -> int:
    return int(db.execute(f"SELECT count(*) {_UNLABELLED}").fetchone()[0])
