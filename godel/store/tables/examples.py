"""Reading examples back out of the corpus."""

import sqlite3
from enum import StrEnum
from typing import NamedTuple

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

    @property
    def scored(self) -> bool:
        return self.origin == Origin.FILE


class Taught(NamedTuple):
    text_id: int
    key: str
    text: str
    route: int
    goal: bool


_JOINED = "FROM examples e JOIN families f ON f.id = e.family"
# A correction is trained on wherever its family lies. A test family that gets one is spent.
_TRAINING = f"f.fold != {TEST_SLICE} OR e.origin != '{Origin.FILE}'"
_TEST = f"f.fold = {TEST_SLICE} AND f.id NOT IN (SELECT family FROM examples WHERE origin != '{Origin.FILE}')"


def _select(db: sqlite3.Connection, where: str) -> list[Example]:
    rows = db.execute(
        f"SELECT e.id, t.id, t.text, e.route, f.id, f.fold, e.origin {_JOINED} "
        f"JOIN texts t ON t.id = e.text WHERE {where} ORDER BY e.id"
    )
    return list(map(Example._make, rows))


def training_examples(db: sqlite3.Connection) -> list[Example]:
    return _select(db, _TRAINING)


def test_examples(db: sqlite3.Connection) -> list[Example]:
    return _select(db, _TEST)


def all_examples(db: sqlite3.Connection) -> list[Example]:
    return _select(db, "1")


def count_examples(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM examples").fetchone()[0])


def training_counts(db: sqlite3.Connection) -> dict[int, int]:
    """Examples that are trained on, by route."""
    return dict(db.execute(f"SELECT e.route, count(*) {_JOINED} WHERE {_TRAINING} GROUP BY e.route"))


def test_families(db: sqlite3.Connection) -> list[int]:
    """The family of each test example."""
    return [family for (family,) in db.execute(f"SELECT f.id {_JOINED} WHERE {_TEST}")]


def taught_answers(db: sqlite3.Connection) -> list[Taught]:
    rows = db.execute("SELECT t.id, key, t.text, route, goal FROM taught JOIN texts t ON t.id = taught.text")
    return list(map(Taught._make, rows))
