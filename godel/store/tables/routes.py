"""Routes, and what was declared of them. Everything else refers to a route by id, so a new name applies at once."""

import sqlite3
from typing import NamedTuple

from godel.runtime.route import Route


class Declaration(NamedTuple):
    route: int
    name: str | None = None
    """Given if this is a reason for the route to exist."""
    description: str | None = None
    read_only: bool | None = None
    number: int | None = None
    """Of its import."""


def all_routes(db: sqlite3.Connection) -> dict[int, Route]:
    rows = db.execute("SELECT id, name, description, read_only FROM routes WHERE NOT gone ORDER BY id")
    return {id: Route(id, name, description, bool(read_only)) for id, name, description, read_only in rows}


def routes_by_every_id(db: sqlite3.Connection) -> dict[int, Route]:
    """A route that others were merged into is also listed under their ids."""
    routes, former = all_routes(db), db.execute("SELECT id, route FROM former_ids")
    return routes | {id: routes[route] for id, route in former if route in routes}


def route_named(db: sqlite3.Connection, name: str) -> int | None:
    row = db.execute("SELECT id FROM routes WHERE name = ? AND NOT gone", (name,)).fetchone()
    return int(row[0]) if row else None


def route_names(db: sqlite3.Connection) -> dict[str, int]:
    """Those of routes that are gone too."""
    return dict(db.execute("SELECT name, id FROM routes ORDER BY id"))


def former_names(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT name, route FROM former_names ORDER BY rowid"))


def create_route(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute("INSERT INTO routes (name) VALUES (?) RETURNING id", (name,)).fetchall()[0][0])


def update_route(db: sqlite3.Connection, route: Route, *, gone: bool) -> None:
    update = "UPDATE routes SET description = ?, read_only = ?, gone = ? WHERE id = ?"
    db.execute(update, (route.description, route.read_only, gone, route.id))
    db.execute("UPDATE OR IGNORE routes SET name = ? WHERE id = ?", (route.name, route.id))


def delete_route(db: sqlite3.Connection, route: int) -> None:
    db.execute("DELETE FROM routes WHERE id = ?", (route,))


def rename(db: sqlite3.Connection, route: int, name: str) -> None:
    db.execute("INSERT OR REPLACE INTO former_names SELECT name, id FROM routes WHERE id = ?", (route,))
    db.execute("DELETE FROM former_names WHERE name = ?", (name,))
    db.execute("UPDATE routes SET name = ? WHERE id = ?", (name, route))
    db.execute("UPDATE declarations SET name = ? WHERE route = ? AND name IS NOT NULL", (name, route))


def merge(db: sqlite3.Connection, route: int, into: int) -> None:
    """The name, the description and the read-only mark of `into` stay."""
    both = {"route": route, "into": into}
    db.execute("INSERT OR REPLACE INTO former_names SELECT name, :into FROM routes WHERE id = :route", both)
    db.execute("INSERT INTO former_ids VALUES (:route, :into)", both)
    db.execute(
        "UPDATE declarations SET name = (SELECT name FROM routes WHERE id = :into), description = NULL, "
        "read_only = NULL WHERE route = :route",
        both,
    )
    for table in ("claims", "taught", "declarations", "former_names", "former_ids", "tool_routes", "audits"):
        db.execute(f"UPDATE {table} SET route = :into WHERE route = :route", both)
    delete_route(db, route)


def declare(db: sqlite3.Connection, declaration: Declaration) -> None:
    """The user's last word on one thing takes the place of the one before."""
    route, name, description, read_only, number = declaration
    if number is None and name:
        if db.execute(
            "SELECT 1 FROM declarations WHERE route = ? AND import IS NULL AND name != ''", (route,)
        ).fetchone():
            return
    elif number is None:
        same = "(description IS NULL) = ? AND (read_only IS NULL) = ? AND name IS NULL AND import IS NULL"
        db.execute(
            f"DELETE FROM declarations WHERE route = ? AND {same}", (route, description is None, read_only is None)
        )
    db.execute(
        "INSERT INTO declarations (route, name, description, read_only, import) VALUES (?, ?, ?, ?, ?)", declaration
    )


def declarations(db: sqlite3.Connection, route: int | None = None) -> list[Declaration]:
    """Oldest first."""
    where, values = ("1", ()) if route is None else ("route = ?", (route,))
    query = f"SELECT route, name, description, read_only, import FROM declarations WHERE {where} ORDER BY id"
    return list(map(Declaration._make, db.execute(query, values)))


def delete_declarations(db: sqlite3.Connection, number: int) -> None:
    db.execute("DELETE FROM declarations WHERE import = ?", (number,))


def is_claimed(db: sqlite3.Connection, route: int) -> bool:
    return db.execute("SELECT 1 FROM claims WHERE route = ?", (route,)).fetchone() is not None
