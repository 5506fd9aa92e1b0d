"""The lists of known values that files and the user gave."""

import json
import sqlite3
from typing import NamedTuple

from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.texts import fingerprint


class Listed(NamedTuple):
    """A list without its values, which may be many."""

    id: int
    name: str
    number: int | None
    """Of its import. None for the user's own."""
    file: str | None
    digest: str


def add_list(
    db: sqlite3.Connection, name: str, values: ValueList, number: int | None = None, file: str | None = None
) -> None:
    insert = "INSERT INTO value_lists (name, import, file, digest, list) VALUES (?, ?, ?, ?, ?)"
    db.execute(insert, (name, number, file, *_digest_and_json(values)))


def replace_values(db: sqlite3.Connection, listed: Listed, values: ValueList) -> None:
    db.execute("UPDATE value_lists SET digest = ?, list = ? WHERE id = ?", (*_digest_and_json(values), listed.id))


def _digest_and_json(values: ValueList) -> tuple[str, str]:
    plain = [[one.value, one.spellings, one.context and dict(one.context)] for one in values.values]
    stored = json.dumps([plain, values.patterns, values.closed], ensure_ascii=False, separators=(",", ":"))
    return fingerprint(stored), stored


def all_lists(db: sqlite3.Connection) -> list[Listed]:
    """Oldest first."""
    return list(map(Listed._make, db.execute("SELECT id, name, import, file, digest FROM value_lists ORDER BY id")))


def values_of(db: sqlite3.Connection, listed: Listed) -> ValueList:
    (stored,) = db.execute("SELECT list FROM value_lists WHERE id = ?", (listed.id,)).fetchone()
    values, patterns, closed = json.loads(stored)
    known = tuple(KnownValue(value, tuple(spellings), context) for value, spellings, context in values)
    return ValueList(known, closed, tuple(patterns))


def delete_lists(db: sqlite3.Connection, number: int | None, name: str | None = None) -> bool:
    """Those of an import, or the user's. Returns whether there were any."""
    delete = "DELETE FROM value_lists WHERE import IS ? AND name = coalesce(?, name)"
    return db.execute(delete, (number, name)).rowcount > 0
