"""`godel routes show`, `schema`, `require` and `optional`."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from godel.corpus import schemas
from godel.corpus.routes import existing_route
from godel.corpus.values import known_values
from godel.errors import BadInput
from godel.formats.arguments.schema_files import read_schema
from godel.formats.rows import LeftOut
from godel.message import Message
from godel.runtime.arguments.known.lists import list_for
from godel.runtime.arguments.marks import Schema
from godel.runtime.arguments.schemas.references import written_out
from godel.runtime.arguments.schemas.validation import declared_properties, properties_of
from godel.runtime.route import Route
from godel.store import Store
from godel.store.censoring import censored_schema
from godel.store.tables.routes import all_routes
from godel.tools.secrets import secrets_of


class ArgumentInfo(Message):
    name: str
    required: bool
    declared: bool
    """False if only examples show it."""
    rows: int
    """The examples that have it."""
    known_values: int | None
    takes: JsonValue
    """Its schema."""


class RouteArguments(Message):
    name: str
    description: str
    read_only: bool
    arguments: tuple[ArgumentInfo, ...]
    in_force: dict[str, Any]
    """The declared schema, laid over the one that the router in force has inferred."""
    declared: dict[str, Any] | None


def show_route(store: Store, name: str) -> RouteArguments:
    with store.reading():
        route = all_routes(store.db)[existing_route(store.db, name)]
        known, rows = known_values(store.db), schemas.argument_counts(store.db)[route.id]
        whole, declared = in_force(store, route), declared_properties(route.schema)
    required, properties = whole.get("required", ()), properties_of(whole)
    arguments = (
        ArgumentInfo(
            name=argument,
            required=argument in required,
            declared=argument in declared,
            rows=rows[argument],
            known_values=len(own.values) if (own := list_for(known, argument)) else None,
            takes=properties.get(argument, {}),
        )
        for argument in dict.fromkeys([*properties, *required, *sorted(rows)])
    )
    return RouteArguments(
        name=route.name,
        description=route.description,
        read_only=route.read_only,
        arguments=tuple(arguments),
        in_force=dict(whole),
        declared=None if route.schema is None else dict(route.schema),
    )


def set_schema(store: Store, name: str, file: Path, content: str) -> list[LeftOut]:
    """Returns the examples that break it. `file` says where the content came from."""
    schema = censored_schema(read_schema(file, content), secrets_of(store.home).mask)
    with store.writing():
        schemas.set_schema(store.db, route := existing_route(store.db, name), schema)
        return list(schemas.breaches(store.db, route))


def clear_schema(store: Store, name: str) -> None:
    with store.writing():
        schemas.set_schema(store.db, existing_route(store.db, name), None)


def set_required(store: Store, name: str, arguments: Sequence[str], required: bool) -> None:
    with store.writing():
        found = {one.name: one.required for one in show_route(store, name).arguments}
        for argument in arguments:
            _check_argument(name, argument, found)
        required_now = [argument for argument, is_required in found.items() if is_required]
        schemas.set_required(store.db, existing_route(store.db, name), dict.fromkeys(arguments, required), required_now)


def _check_argument(route: str, argument: str, found: Mapping[str, bool]) -> None:
    if argument not in found:
        near = get_close_matches(argument, found, 1)
        fix = f"did you mean {near[0]!r}?" if near else "`godel routes show` lists them, and `routes schema` adds one"
        raise BadInput(f"{route} takes no argument {argument[:80]!r}; {fix}")


def in_force(store: Store, route: Route) -> Schema:
    from godel.runtime.arguments.schemas.signatures import schema_in_force  # Here, or `godel --help` would load NumPy.
    from godel.runtime.blocks import load_weights

    if store.ledger.head() is None:  # Nothing was inferred yet.
        return written_out(route.schema or {})
    return written_out(schema_in_force(load_weights(store.in_force(), store.artefacts.get), route) or {})
