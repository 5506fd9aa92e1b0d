"""Facts about the corpus as a whole."""

import sqlite3
from typing import NamedTuple

NONE_LABEL = "(none)"
"""Means *none* in every workspace, beside the label that the user named."""


class CorpusState(NamedTuple):
    revision: int
    edits: int
    none_label: str | None
    own_test_file: bool

    def means_none(self, label: str | None) -> bool:
        return label in (None, NONE_LABEL, self.none_label)


def corpus_state(db: sqlite3.Connection) -> CorpusState:
    return CorpusState(*db.execute("SELECT revision, edits, none_label, own_test_file FROM corpus").fetchone())


def note_edit(db: sqlite3.Connection, *, needs_refit: bool) -> None:
    db.execute("UPDATE corpus SET edits = edits + 1, revision = revision + ?", (needs_refit,))


def drop_unused(db: sqlite3.Connection) -> None:
    """Delete the texts and families that nothing refers to any more."""
    used = " UNION ".join(f"SELECT text FROM {table}" for table in ("examples", "taught", "traffic"))
    db.execute(f"DELETE FROM texts WHERE id NOT IN ({used})")
    db.execute("DELETE FROM families WHERE id NOT IN (SELECT family FROM examples)")
