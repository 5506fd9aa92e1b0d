"""Edits of one route. Each applies at once."""

import difflib
import sqlite3

from godel.corpus.imports import wait_again
from godel.corpus.labels import Labels, checked_name
from godel.corpus.standing import derive_examples, derive_routes
from godel.errors import BadInput
from godel.runtime.route import NO_ROUTE
from godel.store.tables import routes
from godel.store.tables.claims import delete_claims
from godel.store.tables.examples import count_examples
from godel.store.tables.imports import State, all_imports
from godel.store.tables.routes import Declaration, all_routes
from godel.store.tables.state import note_edit
from godel.store.tables.texts import erase_unless_labelled
from godel.texts import check_text, tidy


def similar_name(db: sqlite3.Connection, name: str) -> str | None:
    others = {route.name.casefold(): route.name for route in all_routes(db).values() if route.name != name}
    return next((others[match] for match in difflib.get_close_matches(name.casefold(), others, 1, 0.8)), None)


def existing_route(db: sqlite3.Connection, name: str) -> int:
    """By its very name, since what follows may erase it."""
    check_text(name, "the route's name")
    if not (route := routes.route_named(db, tidy(name))):
        similar = similar_name(db, name)
        fix = f"did you mean {similar!r}?" if similar else "`godel routes` lists them"
        raise BadInput(f"there is no route {name!r}; {fix}")
    return route


def rename_route(db: sqlite3.Connection, old: str, new: str) -> None:
    route, new = existing_route(db, old), checked_name(new)
    if routes.route_named(db, new):
        raise BadInput(f"the name {new!r} is taken; choose another, or join the two with `godel routes merge`")
    if Labels(db).find(new) == NO_ROUTE:
        raise BadInput(f"the name {new!r} is taken; choose another")
    if (holder := routes.find_name(db, new)) and holder.current == new:
        routes.merge(db, holder.route, route)  # A sync dropped it. If that is undone, its rows come to this name.
    routes.rename(db, route, new)
    note_edit(db, needs_refit=True)  # The name is trained on.


def merge_routes(db: sqlite3.Connection, name: str, into: str) -> None:
    """An import that was left out and has the route is judged again."""
    route, other = existing_route(db, name), existing_route(db, into)
    if route == other:
        raise BadInput(f"{name!r} cannot be merged into itself; name another route")
    numbers = {declaration.number for declaration in routes.declarations(db, route)}
    having = [one for one in all_imports(db) if one.number in numbers]
    routes.merge(db, route, other)
    derive_examples(db, None)
    for one in having:
        if one.state != State.LEARNED:
            wait_again(db, one)
    note_edit(db, needs_refit=None in numbers or any(one.state == State.LEARNED for one in having))


def remove_route(db: sqlite3.Connection, name: str) -> int:
    """Returns how many examples went with it."""
    route, before = existing_route(db, name), count_examples(db)
    if len(all_routes(db)) == 1:
        raise BadInput(f"{name!r} is the only route; add another before you remove it")
    # Its families stay, so that they are in the same folds if they are ever added again.
    texts = delete_claims(db, route=route)
    removed = before - count_examples(db)
    derive_examples(db, texts)
    erase_unless_labelled(db, texts)
    routes.delete_route(db, route)
    note_edit(db, needs_refit=True)
    return removed


def set_read_only(db: sqlite3.Connection, route: int, read_only: bool) -> None:
    routes.declare(db, Declaration(route, read_only=read_only))
    derive_routes(db, route)
    note_edit(db, needs_refit=False)


def set_description(db: sqlite3.Connection, route: int, description: str) -> None:
    check_text(description, "the description")
    changed = all_routes(db)[route].description != tidy(description)
    routes.declare(db, Declaration(route, description=tidy(description)))
    derive_routes(db, route)
    note_edit(db, needs_refit=changed)
