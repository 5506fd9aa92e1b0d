"""Taking the rows of files into the corpus, and accounting for each one."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from godel.corpus.lessons import answer_exactly
from godel.errors import BadInput
from godel.formats.rows import FileRead, LeftOut, Place, Reading, Row
from godel.runtime.route import NO_ROUTE
from godel.store.tables.examples import Origin
from godel.store.tables.families import (
    TEST_SLICE,
    assign_families,
    create_family,
    family_key,
    family_of_twin,
    find_family,
)
from godel.store.tables.questions import record_answer
from godel.store.tables.routes import all_routes, ensure_route, find_route, set_description, set_read_only
from godel.store.tables.state import NONE_LABEL, corpus_state, note_edit
from godel.store.tables.texts import erase_unless_labelled, store_text
from godel.texts import text_key

_OVERRULED = "you taught or pinned another route for its text"


@dataclass(frozen=True)
class Conflict:
    """One text under several labels. Each is kept."""

    text: str
    labels: list[tuple[str, str]]
    """Each label, and where it came from."""


@dataclass
class Intake:
    files: list[FileRead] = field(default_factory=list)
    added: int = 0
    known: int = 0
    relabelled: int = 0
    outdated: int = 0
    """Examples that went, because the definition that they were derived from has changed."""
    new_routes: list[str] = field(default_factory=list)
    alike_routes: list[list[str]] = field(default_factory=list)
    """Names that differ only in case, of which one or more are new."""
    pins: int = 0
    left_out: list[LeftOut] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)


class _NewExample(NamedTuple):
    text: int
    route: int
    family: str
    place: Place
    origin: Origin = Origin.FILE


def add_rows(db: sqlite3.Connection, reading: Reading) -> Intake:
    intake = Intake(files=reading.files, left_out=list(reading.left_out))
    routes_before = all_routes(db)
    route_of = {label: ensure_route(db, label) for label in dict.fromkeys(row.label for row in reading.rows)}
    _declare_routes(db, reading.rows, route_of)
    intake.outdated = _remove_outdated(db, reading.rows, route_of)
    rows_by_text: dict[str, list[Row]] = defaultdict(list)
    # Where a user's row has the very words of a definition, it is the one that counts.
    for row in sorted(reading.rows, key=lambda row: row.from_definition):
        if row.origin:
            rows_by_text[text_key(row.text)].append(row)

    new: list[_NewExample] = []
    answered, may_test = False, not corpus_state(db).own_test_file
    for rows in rows_by_text.values():
        first, label = rows[0], route_of[rows[0].label]
        key = family_key(db, first.text, label, first.family)
        if not may_test and _fold_of(db, key) == TEST_SLICE:
            intake.left_out += [LeftOut(row.place, "its family is in your test file") for row in rows]
            continue
        text = store_text(db, first.text)
        may_answer = first.origin == Origin.FILE and not _came_from(db, text, label, first.place)
        is_answer = may_answer and record_answer(db, text, label)
        answered |= is_answer
        for route, row in _new_labels(db, text, rows, route_of, intake, replace=is_answer):
            origin = Origin.QUESTION if is_answer and row.origin == Origin.FILE else row.origin
            assert origin is not None
            new.append(_NewExample(text, route, key, row.place, origin))
    keys: dict[tuple[int, Origin], set[str]] = defaultdict(set)
    for example in new:
        keys[example.route, example.origin].add(example.family)
    for (route, origin), of_route in keys.items():
        assign_families(db, route, of_route, may_test=may_test and origin == Origin.FILE)
    for example in new:
        _insert(db, example)
    _restore_exact_answers(db, reading.rows, route_of, intake)

    intake.added = len(new)
    intake.new_routes = [route.name for id, route in all_routes(db).items() if id not in routes_before]
    intake.alike_routes = _alike_routes(db, intake.new_routes)
    intake.conflicts = _conflicts(db, new)
    if new or answered or intake.relabelled or intake.outdated:
        note_edit(db, needs_refit=True)
    return intake


def add_test_rows(db: sqlite3.Connection, reading: Reading) -> Intake:
    """Rows that could not measure the router fairly are left out."""
    intake = Intake(files=reading.files, left_out=list(reading.left_out))
    for row in reading.rows:
        if row.from_definition:
            raise BadInput(f"{row.place} is a tool's definition, which cannot test a router; give labelled requests")
        if row.origin != Origin.FILE:
            intake.left_out.append(LeftOut(row.place, "it is marked as one that is never scored"))
            continue
        route = find_route(db, row.label)
        if route is None:
            intake.left_out.append(LeftOut(row.place, f"no example has its label {row.label!r}"))
            continue
        key = family_of_twin(db, row.text) or family_key(db, row.text, route, row.family)
        fold = _fold_of(db, key)
        if fold is None:
            create_family(db, key, TEST_SLICE)
        elif fold != TEST_SLICE:
            intake.left_out.append(LeftOut(row.place, "its family is trained on"))
            continue
        added = _insert(db, _NewExample(store_text(db, row.text), route, key, row.place))
        intake.added += added
        intake.known += not added
    return intake


def _restore_exact_answers(
    db: sqlite3.Connection, rows: list[Row], route_of: dict[str | None, int], intake: Intake
) -> None:
    """Those of an export. One that the workspace has already stands."""
    refused = {place for place, _ in intake.left_out}
    for row in rows:
        if (row.origin and row.goal is None) or row.place in refused:
            continue
        text, route = store_text(db, row.text), route_of[row.label]
        taught = db.execute("SELECT route FROM taught WHERE text = ?", (text,)).fetchone()
        if not taught:
            answer_exactly(db, text, route, goal=row.goal is not False)
            note_edit(db, needs_refit=False)
            intake.pins += not row.origin
        elif taught != (route,):
            intake.left_out.append(LeftOut(row.place, _OVERRULED))
        else:
            intake.known += not row.origin


def _alike_routes(db: sqlite3.Connection, new_routes: list[str]) -> list[list[str]]:
    spellings: dict[str, list[str]] = defaultdict(list)
    for route in all_routes(db).values():
        spellings[text_key(route.name)].append(route.name)
    return [spellings[key] for key in dict.fromkeys(map(text_key, new_routes)) if len(spellings[key]) > 1]


def _remove_outdated(db: sqlite3.Connection, rows: list[Row], route_of: dict[str | None, int]) -> int:
    """A tool has one definition, so the examples of a new one take the place of the old one's."""
    current = {(route_of[row.label], text_key(row.text)) for row in rows if row.from_definition}
    defined = {route for route, _ in current}
    query = (
        "SELECT e.id, t.id, route, key FROM examples e JOIN texts t ON t.id = e.text "
        "WHERE origin = ? AND t.id NOT IN (SELECT text FROM taught)"
    )
    outdated = [
        (example, text)
        for example, text, route, key in db.execute(query, (Origin.DEFINITION,))
        if route in defined and (route, key) not in current
    ]
    db.executemany("DELETE FROM examples WHERE id = ?", [(example,) for example, _ in outdated])
    erase_unless_labelled(db, [(text,) for _, text in outdated])
    return len(outdated)


def _new_labels(
    db: sqlite3.Connection,
    text: int,
    rows: list[Row],
    route_of: dict[str | None, int],
    intake: Intake,
    *,
    replace: bool,
) -> list[tuple[int, Row]]:
    """The labels that these rows add to one text. With `replace`, they take the place of its other labels."""
    taught = db.execute("SELECT route FROM taught WHERE text = ?", (text,)).fetchone()
    held = dict(db.execute("SELECT route, file FROM examples WHERE text = ?", (text,)))
    new: dict[int, Row] = {}
    for row in rows:
        route = route_of[row.label]
        if route in held or route in new:
            intake.known += 1
            if row.origin == Origin.FILE:  # Now it is the user's, and outlasts the definition that also gave it.
                update = "UPDATE examples SET origin = ? WHERE text = ? AND route = ? AND origin = ?"
                db.execute(update, (Origin.FILE, text, route, Origin.DEFINITION))
        elif taught and taught[0] != route:
            intake.left_out.append(LeftOut(row.place, _OVERRULED))
        elif row.origin == Origin.CALL and any(file != row.place.source for file in held.values()):
            intake.left_out.append(LeftOut(row.place, "only an agent's call vouches for it, and its text has a label"))
        else:
            new[route] = row
    for route, file in held.items():
        dropped = all(route_of[row.label] != route for row in rows) and taught != (route,)
        # The same file, edited, corrects itself.
        if dropped and (replace or file in {row.place.source for row in rows}):
            db.execute("DELETE FROM examples WHERE text = ? AND route = ?", (text, route))
            intake.relabelled += 1
    return list(new.items())


def _declare_routes(db: sqlite3.Connection, rows: list[Row], route_of: dict[str | None, int]) -> None:
    read_only: dict[int, Row] = {}
    descriptions: dict[int, set[str]] = defaultdict(set)
    for row in rows:
        route = route_of[row.label]
        if route == NO_ROUTE:
            continue
        if row.description:
            descriptions[route].add(row.description)
        if row.read_only is not None and read_only.setdefault(route, row).read_only != row.read_only:
            places = f"{read_only[route].place} and {row.place}"
            raise BadInput(f"{places} disagree on whether {row.label!r} is read-only; make them agree")
    for route, row in read_only.items():
        set_read_only(db, route, bool(row.read_only))
    for route, texts in descriptions.items():
        # A column that varies within a route holds notes on rows, not the route's description.
        if len(texts) == 1:
            set_description(db, route, texts.pop())


def _fold_of(db: sqlite3.Connection, key: str) -> int | None:
    family = find_family(db, key)
    return family[1] if family else None


def _came_from(db: sqlite3.Connection, text: int, route: int, place: Place) -> bool:
    """Adding a file again is no second look at its labels."""
    query = "SELECT 1 FROM examples WHERE text = ? AND route = ? AND file = ?"
    return db.execute(query, (text, route, place.source)).fetchone() is not None


def _insert(db: sqlite3.Connection, example: _NewExample) -> bool:
    text, route, key, place, origin = example
    cursor = db.execute(
        "INSERT OR IGNORE INTO examples (text, route, family, origin, file, line) "
        "SELECT ?, ?, id, ?, ?, ? FROM families WHERE key = ?",
        (text, route, origin, place.source, place.line, key),
    )
    return cursor.rowcount > 0


def _conflicts(db: sqlite3.Connection, new: list[_NewExample]) -> list[Conflict]:
    # Only a line is stored, and a sheet's row or a list's item has none.
    texts, places = {example.text for example in new}, {(e.text, e.route): e.place for e in new}
    labels: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for id, text, route, name, file, line in db.execute(
        "SELECT t.id, t.text, e.route, r.name, file, line FROM examples e JOIN texts t ON t.id = e.text "
        "LEFT JOIN routes r ON r.id = e.route "
        "WHERE e.text IN (SELECT text FROM examples GROUP BY text HAVING count(*) > 1) ORDER BY e.id"
    ):
        if id in texts:
            place = places.get((id, route)) or (Place(Path(file), line) if file else "taught")
            labels[text].append((name or NONE_LABEL, str(place)))
    return [Conflict(text, found) for text, found in labels.items()]
