"""Requests that came without a label."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from godel.corpus.families import family_key
from godel.corpus.texts import store_text
from godel.messages import NO_ROUTE

# A request whose family has a label teaches nothing new, and might belong to a fold that is held out.
_UNLABELLED = (
    "FROM traffic r JOIN texts t ON t.id = r.text WHERE r.family NOT IN (SELECT key FROM families) "
    "AND r.text NOT IN (SELECT text FROM examples) AND r.text NOT IN (SELECT text FROM taught)"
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
        db.execute(
            "INSERT INTO traffic (text, family) SELECT :text, :family "
            "WHERE NOT EXISTS (SELECT 1 FROM traffic WHERE text = :text)",
            {"text": store_text(db, text), "family": family_key(text, NO_ROUTE)},
        )
    last = last_request(db)
    oldest = db.execute("DELETE FROM traffic WHERE id <= ? RETURNING text", (last - most,)).fetchall()
    db.executemany(
        "DELETE FROM texts WHERE id = ? AND NOT EXISTS (SELECT 1 FROM examples WHERE text = texts.id) "
        "AND NOT EXISTS (SELECT 1 FROM taught WHERE text = texts.id)",
        oldest,
    )
    return last - before


def last_request(db: sqlite3.Connection) -> int:
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'traffic'").fetchone()
    return int(row[0]) if row else 0


def unlabelled(db: sqlite3.Connection, until: int | None = None) -> list[Request]:
    """Oldest first, one for each family."""
    query = f"SELECT min(r.id), t.id, t.text, r.family {_UNLABELLED} AND r.id <= ? GROUP BY r.family ORDER BY 1"
    return list(map(Request._make, db.execute(query, (last_request(db) if until is None else until,))))


def count_unlabelled(db: sqlite3.Connection) -> int:
    return int(db.execute(f"SELECT count(*) {_UNLABELLED}").fetchone()[0])
