"""Users' texts. Every other table refers to one by its id."""

import sqlite3

from godel.texts import shape_of, text_key, tidy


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


def erase_unless_labelled(db: sqlite3.Connection, ids: list[tuple[int]]) -> None:
    db.executemany(
        "DELETE FROM texts WHERE id = ? AND NOT EXISTS (SELECT 1 FROM examples WHERE text = texts.id) "
        "AND NOT EXISTS (SELECT 1 FROM taught WHERE text = texts.id) "
        "AND NOT EXISTS (SELECT 1 FROM episodes WHERE text = texts.id)",
        ids,
    )
