"""Audit rows: requests drawn at random from all traffic, each with the decision that was made without its label."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from godel.runtime.arguments.marks import Annotation
from godel.store.tables.annotations import decode

AUDIT_ROWS_FOR_THRESHOLDS = 40

# An exact answer outranks the examples. What only an agent or a definition vouches for is no label here.
_LABELS = (
    "coalesce((SELECT route FROM taught WHERE text = a.text), "
    "(SELECT group_concat(route) FROM examples WHERE text = a.text AND labeller = 'user'))"
)
_READINGS = (
    "(SELECT json_group_array(annotation) FROM claims "
    "WHERE text = a.text AND stands = 1 AND labeller = 'user' AND annotation IS NOT NULL)"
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
    served: str | None
    """The decision on it, if that was stored when it arrived."""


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
    served: str | None
    """The rest of the decision."""
    labels: tuple[int, ...]
    is_skipped: bool
    readings: tuple[Annotation, ...]
    """What the user has said of its arguments."""

    @property
    def is_open(self) -> bool:
        return not self.labels and not self.is_skipped


def next_arrivals(db: sqlite3.Connection, count: int) -> list[Arrival]:
    """Those that were not drawn yet, in the order of their lots."""
    undrawn = "SELECT * FROM arrivals WHERE id NOT IN (SELECT arrival FROM audits) ORDER BY lot, id LIMIT ?"
    known = "EXISTS (SELECT 1 FROM claims WHERE text = a.text AND labeller = 'user' AND after_arrival < a.id)"
    rows = db.execute(
        f"SELECT a.id, t.id, t.text, {_LABELS} IS NOT NULL, {known}, {_SKIPPED}, a.context "
        f"FROM ({undrawn}) a JOIN texts t ON t.id = a.text ORDER BY lot, a.id",
        (count,),
    )
    return list(map(Arrival._make, rows))


def add_audits(db: sqlite3.Connection, variant: str, drawn: Iterable[tuple[Arrival, int, bool, float, str]]) -> None:
    """Each arrival with its route, whether that was ready, its assurance and the rest of its decision."""
    # From `arrivals`, because the text may have been forgotten, or another review have drawn it, meanwhile.
    db.executemany(
        "INSERT OR IGNORE INTO audits (arrival, text, asked, variant, route, ready, assurance, calls) "
        "SELECT id, text, ?, ?, ?, ?, ?, ? FROM arrivals WHERE id = ?",
        ((not arrival.is_labelled, variant, *decision, arrival.id) for arrival, *decision in drawn),
    )


def latest_audits(db: sqlite3.Connection, count: int) -> list[Audit]:
    """Oldest first."""
    rows = db.execute(
        f"SELECT t.id, t.text, asked, variant, route, ready, assurance, calls, {_LABELS}, {_SKIPPED}, {_READINGS} "
        "FROM (SELECT * FROM audits ORDER BY id DESC LIMIT ?) a JOIN texts t ON t.id = a.text ORDER BY a.id",
        (count,),
    )
    return [
        Audit._make((*row, () if labels is None else tuple(map(int, str(labels).split(","))), skipped, _decoded(said)))
        for *row, labels, skipped, said in rows
    ]


def _decoded(readings: str) -> tuple[Annotation, ...]:
    """An answer to a question is another reading than that of the text alone."""
    return tuple(one for one in map(decode, json.loads(readings)) if not one.asked)
