"""What the user says of a route's arguments. Each edit applies at once, and outlasts any file."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from godel.corpus.annotations import SchemaCheck
from godel.corpus.standing import derive_routes
from godel.formats.rows import LeftOut, Place
from godel.runtime.arguments.marks import Schema, entity_of
from godel.runtime.arguments.schemas.validation import declared_properties
from godel.store.tables.annotations import annotated_examples, names_in
from godel.store.tables.routes import Declaration, all_routes, declarations, declare, delete_own_schema, encoded
from godel.store.tables.state import note_redefinition


def argument_counts(db: sqlite3.Connection) -> defaultdict[int, Counter[str]]:
    """By route, how many examples have each."""
    counts = defaultdict[int, Counter[str]](Counter)
    for example in annotated_examples(db):
        counts[example.route].update(names_in(example.annotation))
    return counts


def argument_names(db: sqlite3.Connection) -> dict[str, list[str]]:
    """Each that a schema or an example has, and the entity of each role, with the names of its routes."""
    counts, takers = argument_counts(db), defaultdict[str, list[str]](list)
    for route in sorted(all_routes(db).values(), key=lambda route: route.name):
        names = {*counts[route.id], *declared_properties(route.schema)}
        for name in {*names, *map(entity_of, names)}:
            takers[name].append(route.name)
    return dict(takers)


def set_schema(db: sqlite3.Connection, route: int, schema: Schema | None) -> None:
    """It takes the place of any file's, and of all that the user said before. With None, the files' applies again."""
    before = all_routes(db)[route].schema
    delete_own_schema(db, route)
    if schema is not None:
        declare(db, Declaration(route, schema=encoded(schema)))
    _derive(db, route, before)


def set_required(db: sqlite3.Connection, route: int, wishes: Mapping[str, bool], required_now: Collection[str]) -> None:
    """A declared list takes the place of the inferred one, so the first begins with what is `required_now`."""
    before = all_routes(db)[route].schema
    said = {} if "required" in (before or {}) else dict.fromkeys(required_now, True)
    for earlier in (one.required for one in declarations(db, route) if one.required):
        said |= json.loads(earlier)
    declare(db, Declaration(route, required=json.dumps(said | dict(wishes), ensure_ascii=False)))
    _derive(db, route, before)


def breaches(db: sqlite3.Connection, route: int) -> Iterator[LeftOut]:
    """The examples that came before the schema, and do not keep to it."""
    check = SchemaCheck(all_routes(db)[route].schema or {})
    for example in annotated_examples(db):
        if example.route == route and (problem := check.problem(example.text, example.annotation)):
            yield LeftOut(Place(Path(example.file or "a lesson"), example.line), problem)


def _derive(db: sqlite3.Connection, route: int, before: Schema | None) -> None:
    derive_routes(db, route)
    if all_routes(db)[route].schema != before:
        note_redefinition(db)
