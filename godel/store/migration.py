"""Bringing a database to today's format. A new one goes the same way, from nothing."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from godel.errors import BadInput
from godel.masking import DETECTED
from godel.store.artefacts import Artefacts
from godel.store.database import transaction
from godel.store.ledger import Ledger
from godel.store.quotes import mask_rows

FORMAT_VERSION = 2


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection, artefacts: Artefacts) -> None:
    """In one transaction, so a kill leaves the older format whole. No artefact or ledger line is touched."""
    db.create_function("plain_path", 1, lambda path: path and os.path.normpath(path))
    with transaction(db):
        found = format_of(db)  # Another process may have come first.
        fitted = _last_fitted(db, artefacts) if found == 1 else sys.maxsize
        db.create_function("last_fitted", 0, lambda: fitted, deterministic=True)
        for version in range(found + 1, FORMAT_VERSION + 1):
            for statement in _statements(Path(__file__).with_name("schema") / f"{version}.sql"):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {version}")
        if found == 1:
            mask_rows(db, DETECTED)


def _statements(file: Path) -> Iterator[str]:
    """`executescript` would commit the transaction."""
    statement = ""
    for line in file.read_text(encoding="utf-8").splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            yield statement
            statement = ""


def _last_fitted(db: sqlite3.Connection, artefacts: Artefacts) -> int:
    """Format 1's examples past this id came after the router in force was fitted."""
    from godel.arrays import unpack

    with suppress(BadInput):  # A damaged variant is for `verify` to name.
        variant = artefacts.variant(Ledger(db).head() or "")
        if variant.corpus_revision < db.execute("SELECT revision FROM corpus").fetchone()[0]:
            return max([int(unpack(artefacts.get(variant.decisions))["example"].max()), *variant.held])
    return sys.maxsize
