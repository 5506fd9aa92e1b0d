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


def head_and_edits(db: sqlite3.Connection) -> tuple[str, int]:
    """All that a Router must look at before each request."""
    found: tuple[str, int] = db.execute("SELECT variant, edits FROM head, corpus").fetchone()
    return found
