"""Users' texts. Every other table refers to one by its id."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable

from godel.errors import BadInput
from godel.texts import check_text, shape_of, text_key, tidy


def find_text(db: sqlite3.Connection, text: str) -> int | None:
    row = db.execute("SELECT id FROM texts WHERE key = ?", (text_key(text),)).fetchone()
    return int(row[0]) if row else None


def store_text(db: sqlite3.Connection, text: str) -> int:
    insert = "INSERT INTO texts (key, text, shape) VALUES (?, ?, ?) RETURNING id"
    return find_text(db, text) or int(db.execute(insert, (text_key(text), tidy(text), shape_of(text))).fetchone()[0])


def text_of(db: sqlite3.Connection, text: int) -> str | None:
    """None once the text is forgotten."""
    row = db.execute("SELECT text FROM texts WHERE id = ?", (text,)).fetchone()
    return str(row[0]) if row else None


def stored_request(db: sqlite3.Connection, text: str) -> int:
    check_text(text)
    if not text.strip():
        raise BadInput("the text is empty; give the request as it was typed")
    return store_text(db, text)


def erase_unless_labelled(db: sqlite3.Connection, ids: Iterable[int], *, keep_traffic: bool = False) -> None:
    tables = ("claims", "episodes", "traffic") if keep_traffic else ("claims", "episodes")
    unused = " AND ".join(f"NOT EXISTS (SELECT 1 FROM {table} WHERE text = texts.id)" for table in tables)
    db.executemany(f"DELETE FROM texts WHERE id = ? AND {unused}", ((id,) for id in ids))


def erase_text(db: sqlite3.Connection, id: int) -> None:
    """With all that refers to it. One keyed hash stays, so that no file revives it."""
    families = db.execute("SELECT family FROM claims WHERE text = ?", (id,)).fetchall()
    ((key,),) = db.execute("DELETE FROM texts WHERE id = ? RETURNING key", (id,)).fetchall()
    db.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (_keyed_hash(db)(key),))
    # A family's key is a hash of its text, which would let a guess be confirmed.
    db.executemany(
        "DELETE FROM families WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM claims WHERE family = ?1)", families
    )


def forgotten(db: sqlite3.Connection) -> Callable[[str], bool]:
    """A test of whether a text was forgotten, and has not been taught since."""
    hashes, hashed = {one for (one,) in db.execute("SELECT hash FROM forgotten")}, _keyed_hash(db)
    return lambda text: bool(hashes) and hashed(text_key(text)) in hashes


def remember(db: sqlite3.Connection, text: str) -> None:
    db.execute("DELETE FROM forgotten WHERE hash = ?", (_keyed_hash(db)(text_key(text)),))


def _keyed_hash(db: sqlite3.Connection) -> Callable[[str], bytes]:
    (secret,) = db.execute("SELECT secret FROM corpus").fetchone()
    return lambda key: hashlib.blake2b(key.encode(), key=secret, digest_size=16).digest()
