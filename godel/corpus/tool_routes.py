"""The routes of MCP servers' tools. One stays when its tool goes, with all that it was taught."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from godel.corpus.intake import add_rows
from godel.corpus.labels import Labels
from godel.formats.rows import Place, Reading
from godel.formats.tools import read_tools
from godel.masking import Secrets
from godel.store.tables.episodes import canonical
from godel.store.tables.routes import all_routes
from godel.store.tables.state import corpus_state
from godel.store.tables.tools import ToolRoute, set_tool_route, tool_routes
from godel.texts import fingerprint, tidy

Tools = Mapping[str, tuple[dict[str, Any], bool]]
"""By name: the definition, and whether the user lets it count as read-only."""


def definition_key(tool: tuple[dict[str, Any], bool]) -> str:
    return fingerprint(canonical(tool))


def tool_reading(file: Path, tools: Tools) -> Reading:
    """Each tool is a source of its own, so that two with one description do not relabel each other."""
    names = {tidy(name): name for name in tools}
    reading = read_tools(file, [definition for definition, _ in tools.values()])
    return Reading(
        [
            row._replace(place=Place(Path(f"{file}{_mark(name)}"), 1), read_only=tools[name][1])
            for row in reading.rows
            if (name := names.get(row.label or ""))
        ],
        schemas=reading.schemas,
    )


def take_in_tools(db: sqlite3.Connection, file: Path, tools: Tools, secrets: Secrets) -> bool:
    """Only new and changed ones, so what the user forgot or renamed stays so. Returns whether there were any."""
    known, routes = tool_routes(db), all_routes(db)
    keys = {name: definition_key(tool) for name, tool in tools.items()}
    changed = {name: known.get(name) for name in tools if name not in known or known[name].definition != keys[name]}
    # A route from before schemas were kept gets its tool's.
    bare = {name: old for name, old in known.items() if old.route in routes and routes[old.route].schema is None}
    if with_arguments := {name: tools[name] for name in bare.keys() & tools.keys() if _has_arguments(tools[name][0])}:
        schemas = tool_reading(file, with_arguments).schemas
        changed |= {name: bare[name] for name in with_arguments if tidy(name) in schemas}
    if not changed:
        return False
    labels = {
        tidy(name): routes[old.route].name if old and old.route in routes else name for name, old in changed.items()
    }
    reading = tool_reading(file, tools)
    rows = [row._replace(label=labels[row.label]) for row in reading.rows if row.label in labels]
    schemas = {labels[name]: schema for name, schema in reading.schemas.items() if name in labels}
    add_rows(db, Reading(rows, schemas=schemas), [file], secrets)
    route_of = Labels(db)
    for name in changed:
        if route := route_of.find(labels[tidy(name)]):
            set_tool_route(db, name, ToolRoute(route, keys[name], corpus_state(db).revision))
    return True


def _has_arguments(definition: dict[str, Any]) -> bool:
    return isinstance(schema := definition.get("inputSchema"), dict) and bool(schema.get("properties"))


def _mark(name: str) -> str:
    return f"#{quote(name, safe='')}"
