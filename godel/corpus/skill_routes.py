"""Each skill in force has a route, which the next refit learns. The route goes when the skill does."""

import sqlite3
from contextlib import suppress

from godel.corpus.lessons import family_for, stored_request
from godel.errors import BadInput
from godel.runtime.variant import Variant
from godel.sandbox.program import Program
from godel.store import Store
from godel.store.tables.examples import Origin
from godel.store.tables.routes import all_routes, find_route, set_description, set_read_only
from godel.store.tables.state import note_edit
from godel.store.tables.texts import erase_unless_labelled, find_text


def match_skill_routes(store: Store, variant: str) -> None:
    """Before the head moves to `variant`, inside the Adopter's transaction."""
    after, before = _skills_of(store, store.artefacts.variant(variant)), {}
    with suppress(BadInput):  # A rollback is the way out of a damaged variant.
        before = _skills_of(store, store.in_force())
    for name, route in skill_routes(store.db).items():
        if name not in after:
            _withdraw(store.db, route)
    for name, skill in after.items():
        if before.get(name) != skill:
            _offer(store.db, skill, before.get(name))


def skill_routes(db: sqlite3.Connection) -> dict[str, int]:
    """By the skill's name. Only routes that were made for a skill, and still exist."""
    return dict(db.execute("SELECT skill, route FROM skill_routes WHERE route IN (SELECT id FROM routes)"))


def _skills_of(store: Store, variant: Variant) -> dict[str, Program]:
    skills = (installed for installed in variant.programs if installed.kind == "skill")
    return {skill.name: Program.decode(store.artefacts.get(skill.program)) for skill in skills}


def _offer(db: sqlite3.Connection, skill: Program, earlier: Program | None) -> None:
    """Another version of a skill leaves the route as the user has edited it, or removed."""
    route = skill_routes(db).get(skill.name)
    if route is None and (theirs := find_route(db, skill.name)) is not None:
        if skill.grants:  # The user has a route of this name, and the skill serves that.
            set_read_only(db, theirs, False)
        return
    if route is None and earlier:
        return
    if is_new := route is None:
        (route,) = db.execute(
            "INSERT INTO routes (id, name) VALUES ((SELECT route FROM skill_routes WHERE skill = :name), :name) "
            "RETURNING id",
            {"name": skill.name},
        ).fetchone()
        db.execute("INSERT OR REPLACE INTO skill_routes VALUES (?, ?)", (skill.name, route))
    assert route is not None
    if is_new or skill.grants or (earlier and earlier.grants):
        set_read_only(db, route, not skill.grants)
    if all_routes(db)[route].description in ("", earlier and earlier.description):
        set_description(db, route, skill.description)
    if earlier and earlier.description != skill.description and (text := find_text(db, earlier.description)):
        _remove_examples(db, route, only=text)
    request = "SELECT t.text FROM episodes e JOIN texts t ON t.id = e.text WHERE e.id = ?"
    texts = [text for episode in skill.episodes for (text,) in db.execute(request, (episode,))]
    # A list, so that every text is added.
    if not any([_add_example(db, text, route) for text in texts]):  # noqa: C419
        _add_example(db, skill.description or all_routes(db)[route].spoken_name() or skill.name, route)
    note_edit(db, needs_refit=True)


def _add_example(db: sqlite3.Connection, text: str, route: int) -> bool:
    """A label that the user gave stays. Returns whether the text is now an example of the route."""
    text_id = stored_request(db, text)
    db.execute("DELETE FROM examples WHERE text = ? AND origin = ?", (text_id, Origin.CALL))
    labels = "SELECT route FROM examples WHERE text = :id UNION SELECT route FROM taught WHERE text = :id"
    if known := db.execute(labels, {"id": text_id}).fetchall():
        return (route,) in known
    insert = "INSERT INTO examples (text, route, family, origin) VALUES (?, ?, ?, ?)"
    db.execute(insert, (text_id, route, family_for(db, text, route), Origin.SKILL))
    return True


def _withdraw(db: sqlite3.Connection, route: int) -> None:
    """Examples that the user gave it stay, and then so does the route."""
    texts = _remove_examples(db, route)
    unused = "id NOT IN (SELECT route FROM examples) AND id NOT IN (SELECT route FROM taught)"
    if db.execute(f"DELETE FROM routes WHERE id = ? AND {unused}", (route,)).rowcount or texts:
        note_edit(db, needs_refit=True)


def _remove_examples(db: sqlite3.Connection, route: int, only: int | None = None) -> list[tuple[int]]:
    """Those that came with a skill, and that the user has not taught since."""
    texts = db.execute(
        "DELETE FROM examples WHERE route = :route AND origin = :origin AND text = coalesce(:only, text) "
        "AND text NOT IN (SELECT text FROM taught WHERE route = :route) RETURNING text",
        {"route": route, "origin": Origin.SKILL, "only": only},
    ).fetchall()
    erase_unless_labelled(db, texts)
    return texts
