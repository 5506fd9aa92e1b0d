"""Taking the rows of files into the corpus as imports."""

import sqlite3
from collections.abc import Callable, Collection, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from godel.clock import now
from godel.corpus.accounting import Intake, account, of_files
from godel.corpus.claiming import claim_of, take_rows
from godel.corpus.declared import declare_arguments, declare_routes, keep_templates
from godel.corpus.imports import derive_for, has_examples, waiting_imports
from godel.corpus.labels import Labels
from godel.corpus.screening import argument_check, masked_rows, not_forgotten
from godel.corpus.standing import derive_routes
from godel.corpus.values import lists_in_force
from godel.errors import BadInput
from godel.formats.rows import LeftOut, Place, Reading, Row
from godel.masking import DETECTED, Secrets
from godel.store.tables.claims import add_claims, claims_on
from godel.store.tables.examples import Origin, exact_answers
from godel.store.tables.families import (
    TEST_SLICE,
    create_family,
    family_key,
    family_of_twin,
    find_family,
)
from godel.store.tables.imports import Import, State, create_import, existing_import, update_import
from godel.store.tables.routes import all_routes
from godel.store.tables.state import NONE_LABEL, next_revision


def add_rows(
    db: sqlite3.Connection,
    reading: Reading,
    sources: Sequence[Path],
    secrets: Secrets = DETECTED,
    *,
    sync: bool = False,
) -> Intake:
    """Each source becomes an import. With `sync`, what earlier imports of a source gave no longer counts."""
    intake = of_files(reading)
    others_wait, routes_before = bool(waiting_imports(db)), all_routes(db)
    lists_before = _lists(db)
    rows = _as_imports(db, not_forgotten(db, masked_rows(reading.rows, secrets, intake), intake), sources, sync)
    route_of, by_source = declare_routes(db, rows), {one.source: one for one in rows}
    source_of = _source_of(by_source)
    intake.arguments_left_out += declare_arguments(db, reading, lambda file: by_source[source_of(file)], secrets)
    if any(row.annotation for row in reading.rows):
        derive_routes(db)
        checked = argument_check(db, intake)
        rows = {one: [checked(row, route_of[row.label]) for row in own] for one, own in rows.items()}
    keep_templates(db, reading, chain(*rows.values()), route_of, secrets)
    taken = take_rows(db, rows, route_of, intake)
    texts = {one.claim.text for one in taken}
    exact_before = exact_answers(db, texts)
    add_claims(db, ((one.claim, one.row.text) for one in taken))
    changes = derive_for(db, rows)
    if sync and changes.went and not has_examples(db):
        raise BadInput("after this sync no route would have an example; add another file first")
    account(db, taken, changes, exact_before, intake)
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
    intake, labels, claims = of_files(reading), Labels(db), []
    (one,) = _as_imports(db, reading.rows, [source], sync=False)
    checked = argument_check(db, intake)
    for row in masked_rows(reading.rows, secrets, intake):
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
        claim = claim_of(db, checked(row, route), route, one.number, row.place.source)
        claims.append(claim._replace(family=family, goal=None))
        add_claims(db, [(claims[-1], row.text)])
    derive_for(db, [one])
    standing = (claim for claim in claims_on(db, {claim.text for claim in claims}) if claim.stands)
    intake.imports, intake.added = [one.number], sum(claim.number == one.number for claim in standing)
    intake.known = len(claims) - intake.added
    return intake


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


def _lists(db: sqlite3.Connection) -> set[tuple[str, str]]:
    return {(name, one.digest) for name, lists in lists_in_force(db).items() for one in lists}
