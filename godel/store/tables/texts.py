"""Users' texts. Every other table refers to one by its id."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable

from godel.errors import BadInput
from godel.store.tables import LISTED
from godel.texts import check_text, fingerprint, shape_of, text_key, tidy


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


def all_texts(db: sqlite3.Connection) -> dict[int, str]:
    return dict(db.execute("SELECT id, text FROM texts"))


def text_ids(db: sqlite3.Connection) -> set[int]:
    return {id for (id,) in db.execute("SELECT id FROM texts")}


def only_derived(db: sqlite3.Connection, ids: Iterable[int]) -> set[int]:
    """Those that godel made from the description of a tool or a skill, and that nobody has sent."""
    sent = "SELECT text FROM traffic UNION SELECT text FROM episodes"
    query = f"SELECT text FROM claims WHERE text IN {LISTED} AND text NOT IN ({sent}) GROUP BY text"
    return {id for (id,) in db.execute(f"{query} HAVING min(labeller = 'godel')", (json.dumps(list(ids)),))}


def replace_text(db: sqlite3.Connection, id: int, text: str) -> None:
    """Under another id, so that a variant which was fitted on it is seen to have lost a text."""
    new = store_text(db, text)
    db.execute(
        "UPDATE families SET key = ? WHERE key = (SELECT shape FROM texts WHERE id = ?)",
        (fingerprint(f"text {id}"), id),
    )
    for table in ("claims", "taught", "traffic", "arrivals", "audits", "episodes", "questions"):
        db.execute(f"UPDATE OR IGNORE {table} SET text = ? WHERE text = ?", (new, id))
    db.execute("DELETE FROM texts WHERE id = ?", (id,))
    first = "SELECT min(id) FROM claims WHERE text = ?1 AND stands GROUP BY route, annotation"
    db.execute(f"UPDATE claims SET stands = 0 WHERE text = ?1 AND id NOT IN ({first})", (new,))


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
    bar(db, key)
    # A family's key is a hash of its text, which would let a guess be confirmed.
    db.executemany(
        "DELETE FROM families WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM claims WHERE family = ?1)", families
    )


def bar(db: sqlite3.Connection, text: str) -> None:
    db.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (_keyed_hash(db)(text_key(text)),))


def forgotten(db: sqlite3.Connection) -> Callable[[str], bool]:
    """A test of whether a text was forgotten, and has not been taught since."""
    hashes, hashed = {one for (one,) in db.execute("SELECT hash FROM forgotten")}, _keyed_hash(db)
    return lambda text: bool(hashes) and hashed(text_key(text)) in hashes


def remember(db: sqlite3.Connection, text: str) -> None:
    db.execute("DELETE FROM forgotten WHERE hash = ?", (_keyed_hash(db)(text_key(text)),))


def _keyed_hash(db: sqlite3.Connection) -> Callable[[str], bytes]:
    (secret,) = db.execute("SELECT secret FROM corpus").fetchone()
    return lambda key: hashlib.blake2b(key.encode(), key=secret, digest_size=16).digest()
