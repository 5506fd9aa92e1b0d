"""Audit rows: requests drawn at random from all traffic, each with the decision that was made without its label."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

AUDIT_ROWS_FOR_THRESHOLDS = 40

# An exact answer outranks the examples. What only an agent or a definition vouches for is no label here.
_LABELS = (
    "coalesce((SELECT route FROM taught WHERE text = a.text), "
    "(SELECT group_concat(route) FROM examples WHERE text = a.text AND labeller = 'user'))"
)
_SKIPPED = "EXISTS (SELECT 1 FROM questions WHERE text = a.text AND state = 'skipped')"


class Arrival(NamedTuple):
    id: int
    text_id: int
    text: str
    is_labelled: bool
    was_known: bool
    """Whether it had a label when it arrived."""
    is_skipped: bool


class Audit(NamedTuple):
    text_id: int
    text: str
    asked: bool
    """If not, its text had a label when it was drawn."""
    variant: str
    route: int
    ready: bool
    assurance: float
    """The highest target precision at which `route` and `ready` hold."""
    labels: tuple[int, ...]
    is_skipped: bool

    @property
    def is_open(self) -> bool:
        return not self.labels and not self.is_skipped


def next_arrivals(db: sqlite3.Connection, count: int) -> list[Arrival]:
    """Those that were not drawn yet, in the order of their lots."""
    undrawn = "SELECT * FROM arrivals WHERE id NOT IN (SELECT arrival FROM audits) ORDER BY lot, id LIMIT ?"
    known = "EXISTS (SELECT 1 FROM claims WHERE text = a.text AND labeller = 'user' AND after_arrival < a.id)"
    rows = db.execute(
        f"SELECT a.id, t.id, t.text, {_LABELS} IS NOT NULL, {known}, {_SKIPPED} "
        f"FROM ({undrawn}) a JOIN texts t ON t.id = a.text ORDER BY lot, a.id",
        (count,),
    )
    return list(map(Arrival._make, rows))


def add_audits(db: sqlite3.Connection, variant: str, drawn: Iterable[tuple[Arrival, int, bool, float]]) -> None:
    """Each arrival with its route, whether that was ready, and its assurance."""
    # From `arrivals`, because the text may have been forgotten, or another review have drawn it, meanwhile.
    db.executemany(
        "INSERT OR IGNORE INTO audits (arrival, text, asked, variant, route, ready, assurance) "
        "SELECT id, text, ?, ?, ?, ?, ? FROM arrivals WHERE id = ?",
        ((not arrival.is_labelled, variant, *decision, arrival.id) for arrival, *decision in drawn),
    )


def latest_audits(db: sqlite3.Connection, count: int) -> list[Audit]:
    """Oldest first."""
    rows = db.execute(
        f"SELECT t.id, t.text, asked, variant, route, ready, assurance, {_LABELS}, {_SKIPPED} "
        "FROM (SELECT * FROM audits ORDER BY id DESC LIMIT ?) a JOIN texts t ON t.id = a.text ORDER BY a.id",
        (count,),
    )
    return [
        Audit._make((*row, () if labels is None else tuple(map(int, str(labels).split(","))), skipped))
        for *row, labels, skipped in rows
    ]
