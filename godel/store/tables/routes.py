"""Routes. Everything else refers to a route by id, so a new name applies at once."""

import difflib
import sqlite3

from godel.errors import BadInput
from godel.runtime.route import NO_ROUTE, Route
from godel.store.tables.state import corpus_state, note_edit
from godel.store.tables.texts import erase_unless_labelled
from godel.texts import check_text, tidy


def all_routes(db: sqlite3.Connection) -> dict[int, Route]:
    rows = db.execute("SELECT id, name, description, read_only FROM routes ORDER BY id")
    return {id: Route(id, name, description, bool(read_only)) for id, name, description, read_only in rows}


def find_route(db: sqlite3.Connection, label: str | None) -> int | None:
    if label is not None:
        check_text(label, "the route's name")
        label = tidy(label)
    if corpus_state(db).means_none(label):
        return NO_ROUTE
    row = db.execute("SELECT id FROM routes WHERE name = ?", (label,)).fetchone()
    return int(row[0]) if row else None


def similar_name(db: sqlite3.Connection, name: str) -> str | None:
    others = {route.name.casefold(): route.name for route in all_routes(db).values() if route.name != name}
    return next((others[match] for match in difflib.get_close_matches(name.casefold(), others, 1, 0.8)), None)


def existing_route(db: sqlite3.Connection, name: str) -> int:
    route = find_route(db, name)
    if not route:
        similar = similar_name(db, name)
        fix = f"did you mean {similar!r}?" if similar else "`godel routes` lists them"
        raise BadInput(f"there is no route {name!r}; {fix}")
    return route


def ensure_route(db: sqlite3.Connection, label: str | None) -> int:
    route = find_route(db, label)
    if route is not None:
        return route
    insert = "INSERT INTO routes (name) VALUES (?) RETURNING id"
    return int(db.execute(insert, (_checked_name(label or ""),)).fetchone()[0])


def rename_route(db: sqlite3.Connection, old: str, new: str) -> None:
    route = existing_route(db, old)
    if find_route(db, new) is not None:
        raise BadInput(f"the name {new!r} is taken; choose another")
    db.execute("UPDATE routes SET name = ? WHERE id = ?", (_checked_name(new), route))
    note_edit(db, needs_refit=True)  # The name is trained on.


def remove_route(db: sqlite3.Connection, name: str) -> int:
    """Returns how many examples went with it."""
    route = existing_route(db, name)
    if len(all_routes(db)) == 1:
        raise BadInput(f"{name!r} is the only route; add another before you remove it")
    # Its families stay, so that they are in the same folds if they are ever added again.
    removed = db.execute("DELETE FROM examples WHERE route = ? RETURNING text", (route,)).fetchall()
    taught = db.execute("DELETE FROM taught WHERE route = ? RETURNING text", (route,)).fetchall()
    erase_unless_labelled(db, removed + taught)
    db.execute("DELETE FROM routes WHERE id = ?", (route,))
    note_edit(db, needs_refit=True)
    return len(removed)


def set_read_only(db: sqlite3.Connection, route: int, read_only: bool) -> None:
    db.execute("UPDATE routes SET read_only = ? WHERE id = ?", (read_only, route))
    note_edit(db, needs_refit=False)


def set_description(db: sqlite3.Connection, route: int, description: str) -> None:
    check_text(description, "the description")
    update = "UPDATE routes SET description = :text WHERE id = :id AND description != :text"
    if db.execute(update, {"text": tidy(description), "id": route}).rowcount:
        note_edit(db, needs_refit=True)


def _checked_name(name: str) -> str:
    if not tidy(name):
        raise BadInput("a route's name cannot be empty; give it one")
    return tidy(name)
