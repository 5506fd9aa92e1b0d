"""Routes, and what was declared of them. Everything else refers to a route by id, so a new name applies at once."""

import json
import sqlite3
from functools import lru_cache
from typing import NamedTuple

from godel.runtime.arguments.marks import Schema
from godel.runtime.route import Route


class Declaration(NamedTuple):
    route: int
    name: str | None = None
    """Given if this is a reason for the route to exist."""
    description: str | None = None
    read_only: bool | None = None
    number: int | None = None
    """Of its import."""
    file: str | None = None
    tool: str | None = None
    """The name of the tool, if the file gave its definition."""
    schema: str | None = None
    required: str | None = None
    """Both are JSON. This is the user's word on which arguments are required: true or false, by name."""


class Name(NamedTuple):
    """One that a route has, or had."""

    route: int
    current: str
    was_merged: bool = False
    """Whether it was that of another route, which was merged into this one."""
    was_chosen: bool = False
    """Whether the user chose the current one, by a rename or a merge."""


_COLUMNS = "route, name, description, read_only, import, file, tool, schema, required"


def all_routes(db: sqlite3.Connection) -> dict[int, Route]:
    rows = db.execute("SELECT id, name, description, read_only, schema FROM routes WHERE NOT gone ORDER BY id")
    return {
        id: Route(id, name, description, bool(read_only), schema and _decoded(schema))
        for id, name, description, read_only, schema in rows
    }


@lru_cache(maxsize=4096)
def _decoded(schema: str) -> Schema:
    """Routes are read at each edit, and their schemas seldom change."""
    decoded: Schema = json.loads(schema)
    return decoded


def encoded(schema: Schema | None) -> str | None:
    return None if schema is None else json.dumps(dict(schema), ensure_ascii=False, separators=(",", ":"))


def routes_by_every_id(db: sqlite3.Connection) -> dict[int, Route]:
    """A route that others were merged into is also listed under their ids."""
    routes, former = all_routes(db), db.execute("SELECT id, route FROM former_ids")
    return routes | {id: routes[route] for id, route in former if route in routes}


def route_named(db: sqlite3.Connection, name: str) -> int | None:
    row = db.execute("SELECT id FROM routes WHERE name = ? AND NOT gone", (name,)).fetchone()
    return int(row[0]) if row else None


def find_name(db: sqlite3.Connection, name: str) -> Name | None:
    """Of a route that is gone too."""
    row = db.execute(
        "SELECT id, name, 0, id IN (SELECT route FROM former_names) FROM routes WHERE name = ?1 UNION ALL "
        "SELECT id, r.name, merged, 1 FROM former_names f JOIN routes r ON r.id = route WHERE f.name = ?1",
        (name,),
    ).fetchone()
    return Name._make(row) if row else None


def every_name(db: sqlite3.Connection) -> list[str]:
    """The current ones first, and the oldest."""
    query = "SELECT name, 0, id FROM routes UNION ALL SELECT name, 1, rowid FROM former_names ORDER BY 2, 3"
    return [name for name, *_ in db.execute(query)]


def every_route(db: sqlite3.Connection) -> list[int]:
    """Those that are gone too."""
    return [id for (id,) in db.execute("SELECT id FROM routes ORDER BY id")]


def create_route(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute("INSERT INTO routes (name) VALUES (?) RETURNING id", (name,)).fetchall()[0][0])


def update_route(db: sqlite3.Connection, route: Route, *, gone: bool) -> None:
    update = "UPDATE routes SET description = ?, read_only = ?, schema = ?, gone = ? WHERE id = ?"
    db.execute(update, (route.description, route.read_only, encoded(route.schema), gone, route.id))
    db.execute("UPDATE OR IGNORE routes SET name = ? WHERE id = ?", (route.name, route.id))


def delete_route(db: sqlite3.Connection, route: int) -> None:
    db.execute("DELETE FROM routes WHERE id = ?", (route,))


def rename(db: sqlite3.Connection, route: int, name: str) -> None:
    db.execute("INSERT OR REPLACE INTO former_names SELECT name, id, 0 FROM routes WHERE id = ?", (route,))
    db.execute("DELETE FROM former_names WHERE name = ?", (name,))
    db.execute("UPDATE routes SET name = ? WHERE id = ?", (name, route))
    db.execute("UPDATE declarations SET name = ? WHERE route = ? AND name IS NOT NULL", (name, route))


def merge(db: sqlite3.Connection, route: int, into: int) -> None:
    """The name, the description, the schema and the read-only mark of `into` stay."""
    both = {"route": route, "into": into}
    for statement in (
        "UPDATE former_names SET merged = 1 WHERE route = :route",
        "INSERT OR REPLACE INTO former_names SELECT name, :into, 1 FROM routes WHERE id = :route",
        "INSERT INTO former_ids VALUES (:route, :into)",
        "DELETE FROM declarations WHERE route = :route AND name IS NULL",
        "UPDATE declarations SET description = NULL, read_only = NULL, schema = NULL WHERE route = :route",
        "UPDATE declarations SET name = (SELECT name FROM routes WHERE id = :into) "
        "WHERE route IN (:route, :into) AND name IS NOT NULL",
    ):
        db.execute(statement, both)
    for table in ("claims", "taught", "declarations", "former_names", "former_ids", "tool_routes", "audits"):
        db.execute(f"UPDATE {table} SET route = :into WHERE route = :route", both)
    delete_route(db, route)


def declare(db: sqlite3.Connection, declaration: Declaration) -> None:
    """The user's last word on a description, a schema or being read-only takes the place of the one before."""
    if declaration.number is None and not declaration.name:
        said = declaration.description, declaration.read_only, declaration.schema, declaration.required
        db.execute(
            "DELETE FROM declarations WHERE route = ? AND import IS NULL AND name IS NULL "
            "AND (description IS NULL) = ? AND (read_only IS NULL) = ? AND (schema IS NULL) = ? "
            "AND (required IS NULL) = ?",
            (declaration.route, *(one is None for one in said)),
        )
    db.execute(f"INSERT INTO declarations ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", declaration)


def is_named_by_user(db: sqlite3.Connection, route: int) -> bool:
    query = "SELECT 1 FROM declarations WHERE route = ? AND import IS NULL AND name IS NOT NULL"
    return db.execute(query, (route,)).fetchone() is not None


def declarations(db: sqlite3.Connection, route: int | None = None) -> list[Declaration]:
    """Oldest first."""
    return _declarations(db, "1") if route is None else _declarations(db, "route = ?", route)


def definitions(db: sqlite3.Connection) -> list[Declaration]:
    """Those of tools, oldest first."""
    return _declarations(db, "tool IS NOT NULL")


def _declarations(db: sqlite3.Connection, where: str, *values: int) -> list[Declaration]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM declarations WHERE {where} ORDER BY id", values)
    return list(map(Declaration._make, rows))


def delete_declarations(db: sqlite3.Connection, number: int) -> None:
    db.execute("DELETE FROM declarations WHERE import = ?", (number,))


def delete_own_schema(db: sqlite3.Connection, route: int) -> None:
    """With the user's word on what is required."""
    own = "route = ? AND import IS NULL AND coalesce(schema, required) IS NOT NULL"
    db.execute(f"DELETE FROM declarations WHERE {own}", (route,))


def is_claimed(db: sqlite3.Connection, route: int) -> bool:
    return db.execute("SELECT 1 FROM claims WHERE route = ?", (route,)).fetchone() is not None
