"""Edits of one text: teach, pin and forget. Each runs inside its caller's transaction."""

import sqlite3

from godel.errors import BadInput
from godel.runtime.route import NO_ROUTE
from godel.store.tables.examples import Origin
from godel.store.tables.families import assign_families, family_key, find_family
from godel.store.tables.questions import record_answer
from godel.store.tables.routes import ensure_route, existing_route, find_route
from godel.store.tables.state import note_edit
from godel.store.tables.texts import find_text, store_text
from godel.texts import check_text


def teach(db: sqlite3.Connection, text: str, label: str | None) -> None:
    """Answer this text so from now on, keep that as a goal, and train on it in place of any other label.

    An answer to a question of `review` is no goal: the router chose that text for being hard.
    """
    text_id, route = stored_request(db, text), ensure_route(db, label)
    was_asked = record_answer(db, text_id, route)
    families = dict(db.execute("SELECT route, family FROM examples WHERE text = ?", (text_id,)))
    db.execute("DELETE FROM examples WHERE text = ? AND route != ?", (text_id, route))
    if route not in families:
        family = next(iter(families.values()), None) or family_for(db, text, route)
        db.execute(
            "INSERT INTO examples (text, route, family, origin) VALUES (?, ?, ?, ?)",
            (text_id, route, family, Origin.QUESTION if was_asked else Origin.CORRECTION),
        )
    # Even a label that was there already may have been held for review, which this ends.
    already_taught = answer_exactly(db, text_id, route, goal=not was_asked)
    note_edit(db, needs_refit=list(families) != [route] or not already_taught)


def pin(db: sqlite3.Connection, text: str, label: str | None) -> None:
    """Answer this text so, and keep that as a goal. It is not trained on, so it is a true check."""
    route = NO_ROUTE if label is None or find_route(db, label) == NO_ROUTE else existing_route(db, label)
    answer_exactly(db, stored_request(db, text), route, goal=True)
    note_edit(db, needs_refit=False)


def forget(db: sqlite3.Connection, text: str) -> None:
    check_text(text)
    text_id = find_text(db, text)
    if text_id is None:
        raise BadInput("the workspace holds no such text; give it as it was stored, case and spacing aside")
    families = db.execute("DELETE FROM examples WHERE text = ? RETURNING family", (text_id,)).fetchall()
    db.execute("DELETE FROM texts WHERE id = ?", (text_id,))
    # A family's key is a hash of its text, which would let a guess be confirmed.
    db.executemany("DELETE FROM families WHERE id = ? AND id NOT IN (SELECT family FROM examples)", families)
    note_edit(db, needs_refit=bool(families))


def stored_request(db: sqlite3.Connection, text: str) -> int:
    check_text(text)
    if not text.strip():
        raise BadInput("the text is empty; give the request as it was typed")
    return store_text(db, text)


def family_for(db: sqlite3.Connection, text: str, route: int) -> int:
    key = family_key(db, text, route)
    assign_families(db, route, {key}, may_test=False)
    found = find_family(db, key)
    assert found is not None
    return found[0]


def answer_exactly(db: sqlite3.Connection, text_id: int, route: int, *, goal: bool) -> bool:
    """Returns whether that was the answer already."""
    before = db.execute("SELECT route FROM taught WHERE text = ?", (text_id,)).fetchone()
    db.execute(
        "INSERT INTO taught (text, route, goal) VALUES (?, ?, ?) "
        "ON CONFLICT (text) DO UPDATE SET route = excluded.route, goal = goal OR excluded.goal",
        (text_id, route, goal),
    )
    return bool(before == (route,))
