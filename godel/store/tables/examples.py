"""Reading examples back out of the corpus."""

import json
import sqlite3
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from godel.runtime.arguments.marks import Annotation
from godel.store.tables import LISTED
from godel.store.tables.annotations import decode
from godel.store.tables.families import TEST_SLICE


class Origin(StrEnum):
    """How an example was chosen. Only those that the router had no part in choosing measure it."""

    FILE = "file"
    CORRECTION = "correction"
    QUESTION = "question"
    SKILL = "skill"
    """The request of an episode that a skill was compiled from."""
    CALL = "call"
    """A search of the gateway, labelled with the tool that the agent then called."""
    DEFINITION = "definition"
    """Derived from a tool's definition. Telling those apart says nothing of how real requests fare."""


class Example(NamedTuple):
    id: int
    text_id: int
    text: str
    route: int
    family: int
    fold: int
    origin: str
    draws: int = 0
    """How often its text was drawn for audit, whatever the router made of it."""
    annotation: Annotation | None = None
    """Its marks count in `text`."""

    @property
    def scored(self) -> bool:
        return self.origin == Origin.FILE or self.draws > 0


class Taught(NamedTuple):
    text_id: int
    key: str
    text: str
    route: int
    goal: bool


# A correction is trained on wherever its family lies. A test family that gets one is spent.
_TRAINING = f"f.fold != {TEST_SLICE} OR e.origin != '{Origin.FILE}'"
_TEST = (
    f"f.fold = {TEST_SLICE} AND e.route NOT IN (SELECT id FROM routes WHERE gone) "
    f"AND NOT EXISTS (SELECT 1 FROM examples WHERE family = f.id AND origin != '{Origin.FILE}')"
)


def _select(db: sqlite3.Connection, where: str, *values: str) -> list[Example]:
    draws = "iif(e.labeller = 'user', (SELECT count(*) FROM audits WHERE text = t.id), 0)"
    rows = db.execute(
        f"SELECT e.id, t.id, t.text, e.route, f.id, f.fold, e.origin, {draws}, e.annotation FROM claims e "
        f"JOIN families f ON f.id = e.family JOIN texts t ON t.id = e.text WHERE {where} ORDER BY e.id",
        values,
    )
    return [Example(*row) if row[-1] is None else Example._make((*row[:-1], decode(row[-1]))) for row in rows]


def training_examples(db: sqlite3.Connection, claims: Iterable[int] | None = None) -> list[Example]:
    """Those that stand or, standing or not, those of these `claims` that still exist."""
    if claims is None:
        return _select(db, f"e.stands = 1 AND ({_TRAINING})")
    return _select(db, f"e.id IN {LISTED} AND ({_TRAINING})", json.dumps(list(claims)))


def test_examples(db: sqlite3.Connection) -> list[Example]:
    return _select(db, f"e.stands = 1 AND {_TEST}")


def all_examples(db: sqlite3.Connection) -> list[Example]:
    return _select(db, "e.stands = 1")


def count_examples(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM examples").fetchone()[0])


def training_counts(db: sqlite3.Connection) -> dict[int, int]:
    """Examples that are trained on, by route."""
    joined = "examples e JOIN families f ON f.id = e.family"
    return dict(db.execute(f"SELECT e.route, count(*) FROM {joined} WHERE {_TRAINING} GROUP BY e.route"))


def test_families(db: sqlite3.Connection) -> list[int]:
    """The family of each test example."""
    # CROSS makes SQLite begin with the few test families.
    query = f"SELECT f.id FROM families f CROSS JOIN examples e ON e.family = f.id WHERE {_TEST}"
    return [family for (family,) in db.execute(query)]


def taught_answers(db: sqlite3.Connection) -> list[Taught]:
    rows = db.execute("SELECT t.id, key, t.text, route, goal FROM taught JOIN texts t ON t.id = taught.text")
    return list(map(Taught._make, rows))


def taught_annotations(db: sqlite3.Connection) -> list[tuple[str, str, Annotation]]:
    """What the user said of the arguments of exact answers, each after its text's key and its text."""
    rows = db.execute(
        "SELECT key, t.text, annotation FROM taught CROSS JOIN claims e ON e.text = taught.text AND stands = 1 "
        "JOIN texts t ON t.id = e.text WHERE +e.route = taught.route AND labeller = 'user' AND annotation IS NOT NULL"
    )
    return [(key, text, decode(annotation)) for key, text, annotation in rows]


def exact_answers(db: sqlite3.Connection, texts: Iterable[int]) -> dict[int, int]:
    return dict(db.execute(f"SELECT text, route FROM taught WHERE text IN {LISTED}", (json.dumps(list(texts)),)))
