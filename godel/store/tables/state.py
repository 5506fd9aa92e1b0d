"""Facts about the corpus as a whole."""

import sqlite3
from typing import NamedTuple

NONE_LABEL = "(none)"
"""Means *none* in every workspace, beside the label that the user named."""


class CorpusState(NamedTuple):
    revision: int
    due: int
    """A router that was fitted on an earlier revision needs a refit. Waiting imports ask for their own."""
    edits: int
    none_label: str | None
    own_test_file: bool


def corpus_state(db: sqlite3.Connection) -> CorpusState:
    return CorpusState(*db.execute("SELECT revision, due, edits, none_label, own_test_file FROM corpus").fetchone())


def begin_corpus(db: sqlite3.Connection, none_label: str | None, *, own_test_file: bool) -> None:
    db.execute("UPDATE corpus SET none_label = ?, own_test_file = ?", (none_label, own_test_file))


def note_edit(db: sqlite3.Connection, *, needs_refit: bool) -> None:
    db.execute("UPDATE corpus SET edits = edits + 1")
    if needs_refit:
        make_due(db, next_revision(db))


def note_redefinition(db: sqlite3.Connection) -> None:
    """The user has changed what a right call is, so the arguments of earlier fits are no standard for the next."""
    note_edit(db, needs_refit=True)
    db.execute("UPDATE corpus SET redefined = revision")


def is_redefined_since(db: sqlite3.Connection, revision: int) -> bool:
    return bool(db.execute("SELECT redefined > ? FROM corpus", (revision,)).fetchone()[0])


def next_revision(db: sqlite3.Connection) -> int:
    return int(db.execute("UPDATE corpus SET revision = revision + 1 RETURNING revision").fetchall()[0][0])


def make_due(db: sqlite3.Connection, revision: int) -> None:
    db.execute("UPDATE corpus SET due = max(due, ?)", (revision,))


def head_and_edits(db: sqlite3.Connection) -> tuple[str, int]:
    """All that a Router must look at before each request."""
    found: tuple[str, int] = db.execute("SELECT variant, edits FROM head, corpus").fetchone()
    return found
