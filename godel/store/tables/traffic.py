"""Requests that came without a label."""

import random
import sqlite3
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from godel.store.tables.texts import erase_unless_labelled, forgotten, store_text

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


def observe(db: sqlite3.Connection, texts: Iterable[str], most: int, served: Iterable[str | None] = ()) -> int:
    """Store the requests, and erase the oldest past `most`. Returns how many were new. Forgotten ones are left out.

    `served` has the decision on each, where that cannot be made again from its text.
    """
    before, is_forgotten = last_request(db), forgotten(db)
    kept = [(text, one) for text, one in zip_longest(texts, served) if text.strip() and not is_forgotten(text)][-most:]
    ids = [store_text(db, text) for text, _ in kept]
    new = "INSERT INTO traffic (text) SELECT ?1 WHERE NOT EXISTS (SELECT 1 FROM traffic WHERE text = ?1)"
    db.executemany(new, ((id,) for id in ids))
    lots = random.Random(_last_id(db, "arrivals"))  # So that the same files give the same draws.
    arrivals = ((id, lots.getrandbits(32), one) for id, (_, one) in zip(ids, kept, strict=True))
    db.executemany("INSERT INTO arrivals (text, lot, context) VALUES (?, ?, ?)", arrivals)
    db.execute("DELETE FROM arrivals WHERE id <= ?", (_last_id(db, "arrivals") - most,))
    last = last_request(db)
    oldest = db.execute("DELETE FROM traffic WHERE id <= ? RETURNING text", (last - most,)).fetchall()
    erase_unless_labelled(db, (text for (text,) in oldest))
    return last - before


def _last_id(db: sqlite3.Connection, table: str) -> int:
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)).fetchone()
    return int(row[0]) if row else 0


def last_request(db: sqlite3.Connection) -> int:
    return _last_id(db, "traffic")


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


def has_every_request(db: sqlite3.Connection, until: int) -> bool:
    """Whether none up to this one was erased, or has aged out."""
    return bool(db.execute("SELECT count(*) = ?1 FROM traffic WHERE id <= ?1", (until,)).fetchone()[0])
