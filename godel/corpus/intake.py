"""Taking the rows of files into the corpus as imports, and accounting for each one."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from godel.clock import now
from godel.corpus.annotations import SchemaCheck, to_store
from godel.corpus.declared import declare_arguments
from godel.corpus.imports import derive_for, has_examples, waiting_imports
from godel.corpus.labels import Labels
from godel.corpus.standing import Changes, derive_routes
from godel.corpus.templates import keep_templates
from godel.corpus.values import lists_in_force
from godel.errors import BadInput
from godel.formats.rows import FileRead, LeftOut, Place, Reading, Row
from godel.masking import DETECTED, FORGOTTEN, Secrets
from godel.runtime.route import NO_ROUTE
from godel.store.censoring import censored_annotation, without_secrets
from godel.store.tables.annotations import names_in
from godel.store.tables.claims import Claim, add_claims, claims_on
from godel.store.tables.examples import Origin, exact_answers
from godel.store.tables.families import (
    TEST_SLICE,
    assign_families,
    create_family,
    family_key,
    family_of_twin,
    find_family,
)
from godel.store.tables.imports import Import, State, create_import, existing_import, update_import
from godel.store.tables.questions import awaiting_answers, record_answer
from godel.store.tables.routes import Declaration, Name, all_routes, declare, definitions
from godel.store.tables.state import NONE_LABEL, corpus_state, next_revision
from godel.store.tables.texts import forgotten, store_text, text_of
from godel.texts import text_key

_OVERRULED = "you taught or pinned another route for its text"
_ONLY_CALLED = "only an agent's call vouches for it, and its text has a label"
_REPLACED = "a later file or answer gave its text another label"
_OTHER_ARGUMENTS = "a lesson or a later file gave its text other arguments"
_UNDER_A_MASK = "its marks cannot be placed once its secrets are masked"
_FORGOTTEN = "you had its text forgotten; only `godel teach` brings it back"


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


class _Taken(NamedTuple):
    row: Row
    claim: Claim
    family: str


def add_rows(
    db: sqlite3.Connection,
    reading: Reading,
    sources: Sequence[Path],
    secrets: Secrets = DETECTED,
    *,
    sync: bool = False,
) -> Intake:
    """Each source becomes an import. With `sync`, what earlier imports of a source gave no longer counts."""
    intake = _of_files(reading)
    others_wait, routes_before = bool(waiting_imports(db)), all_routes(db)
    lists_before = _lists(db)
    rows = _as_imports(db, _not_forgotten(db, _masked(reading.rows, secrets, intake), intake), sources, sync)
    route_of, by_source = _declare_routes(db, rows), {one.source: one for one in rows}
    source_of = _source_of(by_source)
    intake.arguments_left_out += declare_arguments(db, reading, lambda file: by_source[source_of(file)], secrets)
    if any(row.annotation for row in reading.rows):
        derive_routes(db)
        checked = _checker(db, intake)
        rows = {one: [checked(row, route_of[row.label]) for row in own] for one, own in rows.items()}
    keep_templates(db, reading, chain(*rows.values()), route_of, secrets)
    taken = _take(db, rows, route_of, intake)
    texts = {one.claim.text for one in taken}
    exact_before = exact_answers(db, texts)
    add_claims(db, ((one.claim, one.row.text) for one in taken))
    changes = derive_for(db, rows)
    if sync and changes.went and not has_examples(db):
        raise BadInput("after this sync no route would have an example; add another file first")
    _account(db, taken, changes, exact_before, intake)
    routes = all_routes(db)
    intake.imports = [one.number for one in rows]
    intake.new_routes = [route.name for id, route in routes.items() if id not in routes_before]
    names = {label: routes[route].name if route in routes else NONE_LABEL for label, route in route_of.items()}
    intake.alike_routes = [[name, label] for label, name in names.items() if label and label != name != NONE_LABEL]
    schemas_before = {id: route.schema for id, route in routes_before.items()}
    intake.schemas = [route.name for id, route in routes.items() if route.schema != schemas_before.get(id)]
    intake.value_lists = sorted({name for name, _ in _lists(db) ^ lists_before})
    described = any(routes[id].description != old.description for id, old in routes_before.items() if id in routes)
    described |= bool(intake.schemas or intake.value_lists)
    # What changes nothing needs no refit, unless it only repeats an import that may yet be left out.
    is_news = any(changes) or described or others_wait or any(one.claim.replaces for one in taken)
    revision = next_revision(db) if is_news else 0
    for one in rows:
        update_import(db, one._replace(state=State.WAITING if is_news else State.LEARNED, revision=revision))
    if sync and not is_news:
        derive_routes(db)
    return intake


def add_test_rows(db: sqlite3.Connection, reading: Reading, source: Path, secrets: Secrets = DETECTED) -> Intake:
    """Rows that could not measure the router fairly are left out."""
    intake, labels, claims = _of_files(reading), Labels(db), []
    (one,) = _as_imports(db, reading.rows, [source], sync=False)
    checked = _checker(db, intake)
    for row in _masked(reading.rows, secrets, intake):
        if row.from_definition:
            raise BadInput(f"{row.place} is a tool's definition, which cannot test a router; give labelled requests")
        if row.origin != Origin.FILE:
            intake.left_out.append(LeftOut(row.place, "it is marked as one that is never scored"))
            continue
        if (route := labels.find(row.label)) is None:
            intake.left_out.append(LeftOut(row.place, f"no example has its label {row.label!r}"))
            continue
        key = family_of_twin(db, row.text) or family_key(db, row.text, route, row.family)
        family, fold = find_family(db, key) or (create_family(db, key, TEST_SLICE), TEST_SLICE)
        if fold != TEST_SLICE:
            intake.left_out.append(LeftOut(row.place, "its family is trained on"))
            continue
        claim = _claim(db, checked(row, route), route, one.number, row.place.source)
        claims.append(claim._replace(family=family, goal=None))
        add_claims(db, [(claims[-1], row.text)])
    derive_for(db, [one])
    standing = (claim for claim in claims_on(db, {claim.text for claim in claims}) if claim.stands)
    intake.imports, intake.added = [one.number], sum(claim.number == one.number for claim in standing)
    intake.known = len(claims) - intake.added
    return intake


def _of_files(reading: Reading) -> Intake:
    return Intake(
        files=reading.files,
        left_out=list(reading.left_out),
        passed_over=reading.passed_over,
        arguments_left_out=list(reading.arguments_left_out),
    )


def _masked(rows: list[Row], secrets: Secrets, intake: Intake) -> list[Row]:
    descriptions = {one: one and secrets.mask(one) for one in {row.description for row in rows}}

    def masked(row: Row) -> Row:
        text, annotation = without_secrets(row.text, row.annotation, secrets)
        description = descriptions[row.description]
        if text == row.text and description == row.description and annotation is row.annotation:
            return row
        if row.annotation and not annotation:
            intake.arguments_left_out.append(LeftOut(row.place, _UNDER_A_MASK))
        return row._replace(text=text, description=description, annotation=annotation)

    return list(map(masked, rows))


def _checker(db: sqlite3.Connection, intake: Intake) -> Callable[[Row, int], Row]:
    """It takes from a row the arguments that its route cannot have, and what quotes a forgotten text."""
    routes, is_forgotten = all_routes(db), forgotten(db)
    check_of = cache(lambda route: SchemaCheck(routes[route].schema or {}))

    def checked(row: Row, route: int) -> Row:
        if (annotation := row.annotation) is None:
            return row
        if route == NO_ROUTE:
            if annotation.marks or annotation.arguments:
                intake.arguments_left_out.append(LeftOut(row.place, "it has no route, so it can have no arguments"))
            return row._replace(annotation=None)
        if route in routes and routes[route].schema and (problem := check_of(route).problem(row.text, annotation)):
            reason = f"it breaks the schema of {routes[route].name}: {problem}"
            intake.arguments_left_out.append(LeftOut(row.place, reason))
            return row._replace(annotation=None)
        kept = censored_annotation(annotation, row.text, row.text, lambda one: FORGOTTEN if is_forgotten(one) else one)
        if kept != annotation:
            intake.arguments_left_out.append(LeftOut(row.place, "you had one of its values forgotten"))
        return row._replace(annotation=kept)

    return checked


def _not_forgotten(db: sqlite3.Connection, rows: list[Row], intake: Intake) -> list[Row]:
    is_forgotten = forgotten(db)
    intake.left_out += [LeftOut(row.place, _FORGOTTEN) for row in rows if is_forgotten(row.text)]
    quoting = {one for one in {row.description for row in rows} if one and is_forgotten(one)}
    kept = (row for row in rows if not is_forgotten(row.text))
    return [row._replace(description=None) if row.description in quoting else row for row in kept]


def _as_imports(
    db: sqlite3.Connection, rows: list[Row], sources: Sequence[Path], sync: bool
) -> dict[Import, list[Row]]:
    """What lies in a folder that is given too belongs to that folder's import, whose sync would otherwise drop it."""
    given = dict.fromkeys(Place(source).source for source in sources)
    by_source: dict[str, list[Row]] = {
        source: [] for source in given if not any(str(folder) in given for folder in Path(source).parents)
    }
    source_of = _source_of(by_source)
    for row in rows:
        by_source[source_of(row.place.file)].append(row)
    return {
        existing_import(db, create_import(db, source, now(), len(own), sync=sync)): own
        for source, own in by_source.items()
    }


def _source_of(sources: Collection[str]) -> Callable[[Path], str]:
    @cache
    def source_of(file: Path) -> str:
        path = Path(Place(file).source)
        holding = map(str, (path, *path.parents))
        return next((source for source in holding if source in sources), next(iter(sources)))

    return source_of


def _declare_routes(db: sqlite3.Connection, rows: dict[Import, list[Row]]) -> dict[str | None, int]:
    labels, route_of, marked = Labels(db), {}, dict[int, Row]()
    tools = {one.tool: one.route for one in definitions(db)}
    for one, own in rows.items():
        by_label: dict[str | None, list[Row]] = defaultdict(list)
        for row in own:
            by_label[row.label].append(row)
        for label, labelled in by_label.items():
            is_tool, alike = any(row.from_definition for row in labelled), labels.find(label)
            # Two tools are two routes, however alike their names.
            is_other_tool = is_tool and alike != tools.get(label) and alike in tools.values()
            name = labels.ensure(label, exactly=is_other_tool or any(row.apart for row in labelled))
            route_of[label] = name.route
            if name.route == NO_ROUTE:
                continue
            tools |= {label: name.route} if is_tool else {}
            # What a file says of a merged route is not said of the one that took it in.
            if not name.was_merged:
                _check_read_only(labelled, name.route, marked)
            for declaration in _declarations(labelled, name):
                declare(db, declaration._replace(number=one.number))
    return route_of


def _lists(db: sqlite3.Connection) -> set[tuple[str, str]]:
    return {(name, one.digest) for name, lists in lists_in_force(db).items() for one in lists}


def _check_read_only(rows: Iterable[Row], route: int, first: dict[int, Row]) -> None:
    for row in rows:
        if row.read_only is not None and first.setdefault(route, row).read_only != row.read_only:
            places = f"{first[route].place} and {row.place}"
            raise BadInput(f"{places} disagree on whether {row.label!r} is read-only; make them agree")


def _declarations(labelled: list[Row], name: Name) -> Iterator[Declaration]:
    """One for each file that has the label, since one file of a folder may be synced by itself."""
    # A column that varies within a route holds notes on rows, not the route's description.
    is_described = len({row.description for row in labelled if row.description}) == 1
    for file, of_file in groupby(labelled, lambda row: row.place.file):
        rows = list(of_file)
        speaking = [] if name.was_merged else rows
        yield Declaration(
            name.route,
            name.current,
            description=next((row.description for row in speaking if row.description and is_described), None),
            read_only=next((row.read_only for row in speaking if row.read_only is not None), None),
            file=Place(file).source,
            tool=next((row.label for row in rows if row.from_definition), None),
        )


def _take(
    db: sqlite3.Connection, rows: dict[Import, list[Row]], route_of: dict[str | None, int], intake: Intake
) -> list[_Taken]:
    """A claim for each row, with its text stored and its family in a fold."""
    may_test, asked, taken = not corpus_state(db).own_test_file, awaiting_answers(db), []
    families: dict[str, str] = {}
    source_of = cache(lambda file: Place(file).source)
    keys: dict[tuple[int, bool], Counter[str]] = defaultdict(Counter)
    for one, own in rows.items():
        for row in own:
            route, key = route_of[row.label], text_key(row.text)
            family = families[key] = families.get(key) or family_key(db, row.text, route, row.family)
            if row.origin and not may_test and (find_family(db, family) or (0, 0))[1] == TEST_SLICE:
                intake.left_out.append(LeftOut(row.place, "its family is in your test file"))
                continue
            claim = _claim(db, row, route, one.number, source_of(row.place.file))
            if claim.text in asked and row.origin == Origin.FILE and _answers_a_question(db, claim):
                claim = claim._replace(origin=Origin.QUESTION, replaces=True)
            if claim.origin:
                keys[route, claim.origin == Origin.FILE][family] += 1
            taken.append(_Taken(row, claim, family))
    for (route, is_scored), of_route in keys.items():
        assign_families(db, route, of_route, may_test=may_test and is_scored)
    ids = {key: found[0] for of_route in keys.values() for key in of_route if (found := find_family(db, key))}
    return [
        one._replace(claim=one.claim._replace(family=ids[one.family])) if one.claim.origin else one for one in taken
    ]


def _claim(db: sqlite3.Connection, row: Row, route: int, number: int, file: str) -> Claim:
    goal = row.goal if row.origin else row.goal is not False
    text = store_text(db, row.text)
    annotation = to_store(db, row.annotation, row.text, text)
    return Claim(text, route, None, row.origin, goal, False, number, file, row.place.line, annotation)


def _answers_a_question(db: sqlite3.Connection, claim: Claim) -> bool:
    """Adding a file again is no second look at its labels."""
    again = any(
        (old.route, old.file) == (claim.route, claim.file) and old.stands for old in claims_on(db, [claim.text])
    )
    return not again and record_answer(db, claim.text, claim.route)


def _account(
    db: sqlite3.Connection, taken: list[_Taken], changes: Changes, exact_before: dict[int, int], intake: Intake
) -> None:
    texts, standing = {one.claim.text for one in taken}, defaultdict[int, dict[int, Claim]](dict)
    readings = {}
    for claim in claims_on(db, texts):
        if claim.stands:
            standing[claim.text][claim.route] = claim
            readings[claim.text, claim.route, claim.annotation] = claim
    exact, came = exact_answers(db, texts), {(claim.text, claim.route) for claim in changes.came}
    news = {(claim.text, claim.route, claim.annotation) for claim in changes.reread if claim.annotation}
    news |= {reading for reading in readings if reading[:2] in came}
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
