"""What became of each row that `init` or `add` was given."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from godel.corpus.standing import Changes
from godel.formats.rows import FileRead, LeftOut, Place, Reading, Row
from godel.store.tables.annotations import names_in
from godel.store.tables.claims import Claim, claims_on
from godel.store.tables.examples import Origin, exact_answers
from godel.store.tables.routes import all_routes
from godel.store.tables.state import NONE_LABEL
from godel.store.tables.texts import text_of

_OVERRULED = "you taught or pinned another route for its text"
_ONLY_CALLED = "only an agent's call vouches for it, and its text has a label"
_REPLACED = "a later file or answer gave its text another label"
_OTHER_ARGUMENTS = "a lesson or a later file gave its text other arguments"


@dataclass(frozen=True)
class Conflict:
    """One text under several labels. Each is kept."""

    text: str
    labels: list[tuple[str, str]]
    """Each label, and where it came from."""


@dataclass
class Intake:
    imports: list[int] = field(default_factory=list)
    files: list[FileRead] = field(default_factory=list)
    added: int = 0
    known: int = 0
    relabelled: int = 0
    outdated: int = 0
    """Examples that went, because the definition that they were derived from has changed."""
    removed: int = 0
    """Examples that went, because a synced file no longer has them."""
    new_routes: list[str] = field(default_factory=list)
    alike_routes: list[list[str]] = field(default_factory=list)
    """A route's name, and a label that was taken to mean it."""
    pins: int = 0
    reread: int = 0
    """Rows that were known, but for what they say of their arguments."""
    arguments: dict[str, int] = field(default_factory=dict)
    """How many of the added and the reread rows have each."""
    schemas: list[str] = field(default_factory=list)
    """The routes whose schema has changed."""
    value_lists: list[str] = field(default_factory=list)
    """Those that have changed."""
    left_out: list[LeftOut] = field(default_factory=list)
    passed_over: list[LeftOut] = field(default_factory=list)
    arguments_left_out: list[LeftOut] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Taken(NamedTuple):
    row: Row
    claim: Claim
    family: str


def of_files(reading: Reading) -> Intake:
    return Intake(
        files=reading.files,
        left_out=list(reading.left_out),
        passed_over=reading.passed_over,
        arguments_left_out=list(reading.arguments_left_out),
    )


def account(
    db: sqlite3.Connection, taken: list[Taken], changes: Changes, exact_before: dict[int, int], intake: Intake
) -> None:
    texts, standing = {one.claim.text for one in taken}, defaultdict[int, dict[int, Claim]](dict)
    readings = {}
    for claim in claims_on(db, texts):
        if claim.stands:
            standing[claim.text][claim.route] = claim
            readings[claim.text, claim.route, claim.annotation] = claim
    exact, came = exact_answers(db, texts), {(claim.text, claim.route) for claim in changes.came}
    reread = {claim.id for claim in changes.reread}
    news = {reading for reading, claim in readings.items() if reading[:2] in came or claim.id in reread}
    places, arguments = dict[tuple[int, int], Place](), Counter[str]()
    for row, claim, _ in taken:
        text, route, _ = reading = claim.text, claim.route, claim.annotation
        if row.origin and reading in news:
            news.remove(reading)
            if row.annotation:
                arguments.update(names_in(row.annotation))
            if (text, route) in came:
                places.setdefault((text, route), row.place)
                intake.added += 1
            else:
                intake.reread += 1
        elif exact.get(text, route) != route and (
            row.goal is not None or not row.origin or route not in standing[text]
        ):
            intake.left_out.append(LeftOut(row.place, _OVERRULED))
        elif row.origin and route not in standing[text]:
            intake.left_out.append(LeftOut(row.place, _ONLY_CALLED if row.origin == Origin.CALL else _REPLACED))
        elif row.origin or text in exact_before:
            intake.known += 1
            if row.origin and row.annotation and reading not in readings:
                intake.arguments_left_out.append(LeftOut(row.place, _OTHER_ARGUMENTS))
        else:
            intake.pins += 1
    intake.arguments = dict(sorted(arguments.items()))
    for claim in changes.went:
        intake.relabelled += claim.text in texts
        intake.outdated += claim.text not in texts and claim.origin == Origin.DEFINITION
        intake.removed += claim.text not in texts and claim.origin != Origin.DEFINITION
    names = {id: route.name for id, route in all_routes(db).items()}
    for text in dict.fromkeys(text for text, _ in places if len(standing[text]) > 1):
        # Only a line is stored, and a sheet's row or a list's item has none.
        stored = {
            route: Place(Path(one.file), one.line) if one.file else "taught" for route, one in standing[text].items()
        }
        labels = [(names.get(route, NONE_LABEL), str(places.get((text, route), at))) for route, at in stored.items()]
        intake.conflicts.append(Conflict(text_of(db, text) or "", labels))
