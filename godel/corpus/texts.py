"""What makes a text acceptable, and when two texts are the same."""

import sqlite3
import unicodedata

from godel.errors import BadInput

MAX_TEXT_LENGTH = 20_000


def check_text(text: str, what: str = "the text") -> None:
    if not isinstance(text, str):
        raise BadInput(f"{what} must be a string, not {type(text).__name__}")
    if len(text) > MAX_TEXT_LENGTH:
        raise BadInput(f"{what} has {len(text):,} characters and the limit is {MAX_TEXT_LENGTH:,}; shorten it")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadInput(f"{what} is not valid Unicode; give it as UTF-8") from None


def tidy(text: str) -> str:
    """One spelling for texts that look the same."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def text_key(text: str) -> str:
    """Equal for texts that differ only in case and spacing."""
    return tidy(text.casefold())


def find_text(db: sqlite3.Connection, text: str) -> int | None:
    row = db.execute("SELECT id FROM texts WHERE key = ?", (text_key(text),)).fetchone()
    return int(row[0]) if row else None


def store_text(db: sqlite3.Connection, text: str) -> int:
    insert = "INSERT INTO texts (key, text) VALUES (?, ?) RETURNING id"
    return find_text(db, text) or int(db.execute(insert, (text_key(text), tidy(text))).fetchone()[0])


def text_of(db: sqlite3.Connection, text: int) -> str | None:
    """None once the text is forgotten."""
    row = db.execute("SELECT text FROM texts WHERE id = ?", (text,)).fetchone()
    return str(row[0]) if row else None
