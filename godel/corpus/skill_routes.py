"""Each skill in force has a route, which the next refit learns. The route goes when the skill does."""

import sqlite3
from contextlib import suppress

from godel.corpus.annotations import to_store
from godel.corpus.labels import Labels
from godel.corpus.routes import set_description, set_read_only
from godel.corpus.skill_schemas import episodes_of, parameters_in, skill_schema
from godel.corpus.standing import derive_examples, derive_routes
from godel.errors import BadInput
from godel.runtime.arguments.marks import Annotation, Arguments, Schema
from godel.runtime.route import NO_ROUTE
from godel.runtime.variant import Variant
from godel.sandbox.program import Program
from godel.store import Store
from godel.store.tables.claims import Claim, add_claims, claims_on, delete_claims
from godel.store.tables.examples import Origin, exact_answers
from godel.store.tables.families import family_for
from godel.store.tables.routes import Declaration, all_routes, declare, delete_route, encoded, is_claimed
from godel.store.tables.state import note_edit
from godel.store.tables.texts import erase_unless_labelled, find_text, forgotten, stored_request
from godel.store.tables.tools import create_skill_route, skill_routes


def match_skill_routes(store: Store, variant: str) -> None:
    """Before the head moves to `variant`, inside the Adopter's transaction."""
    after, before = _skills_of(store, store.artefacts.variant(variant)), {}
    with suppress(BadInput):  # A rollback is the way out of a damaged variant.
        before = _skills_of(store, store.in_force())
    for name, route in skill_routes(store.db).items():
        if name not in after:
            _withdraw(store.db, route)
    for name, skill in after.items():
        if before.get(name) != skill or _lacks_its_schema(store.db, skill):
            _offer(store.db, skill, before.get(name))


def _skills_of(store: Store, variant: Variant) -> dict[str, Program]:
    skills = (installed for installed in variant.programs if installed.kind == "skill")
    return {skill.name: Program.decode(store.artefacts.get(skill.program)) for skill in skills}


def _lacks_its_schema(db: sqlite3.Connection, skill: Program) -> bool:
    """As one does that was adopted in a workspace of format 1."""
    route = all_routes(db).get(skill_routes(db).get(skill.name, NO_ROUTE))
    return bool(route and route.schema is None and skill_schema(db, skill)["properties"])


def _offer(db: sqlite3.Connection, skill: Program, earlier: Program | None) -> None:
    """Another version of a skill leaves the route as the user has edited it, or removed."""
    route = skill_routes(db).get(skill.name)
    if route is None and (theirs := Labels(db).find(skill.name, exactly=True)) is not None:
        if skill.grants and theirs:  # The user has a route of this name, and the skill serves that.
            set_read_only(db, theirs, False)
        return
    if route is None and earlier:
        return
    if is_new := route is None:
        route = create_skill_route(db, skill.name)
        declare(db, Declaration(route, skill.name))
    assert route is not None
    if is_new or skill.grants or (earlier and earlier.grants):
        set_read_only(db, route, not skill.grants)
    if all_routes(db)[route].description in ("", earlier and earlier.description):
        set_description(db, route, skill.description)
    if earlier and earlier.description != skill.description and (text := find_text(db, earlier.description)):
        _remove_examples(db, route, only=text)
    if (schema := skill_schema(db, skill))["properties"] or all_routes(db)[route].schema:
        _set_schema(db, route, schema | {"additionalProperties": False})
    # A new version may have other parameters, and the earlier requests are still its examples.
    episodes = episodes_of(db, dict.fromkeys((*(earlier.episodes if earlier else ()), *skill.episodes)))
    given = {episode.request: parameters_in(episode, skill) for episode in episodes}
    if not sum(_add_example(db, text, route, values if skill.parameters else None) for text, values in given.items()):
        _add_example(db, skill.description or all_routes(db)[route].spoken_name() or skill.name, route)
    note_edit(db, needs_refit=True)


def _set_schema(db: sqlite3.Connection, route: int, schema: Schema) -> None:
    declare(db, Declaration(route, schema=encoded(schema)))
    derive_routes(db, route)


def _add_example(db: sqlite3.Connection, text: str, route: int, arguments: Arguments | None = None) -> bool:
    """A label that the user gave stays. Returns whether the text is now an example of the route."""
    if forgotten(db)(text):
        return False
    text_id = stored_request(db, text)
    standing = [claim for claim in claims_on(db, [text_id]) if claim.stands and claim.origin != Origin.CALL]
    annotation = to_store(db, None if arguments is None else Annotation(arguments=arguments), text, text_id)
    others = {claim.route for claim in standing if (claim.route, claim.origin) != (route, Origin.SKILL)}
    if known := others.union(exact_answers(db, [text_id]).values()):
        return route in known
    if any(annotation in (None, claim.annotation) for claim in standing):
        return True
    claim = Claim(text_id, route, family_for(db, text, route), Origin.SKILL, annotation=annotation)
    add_claims(db, [(claim, text)])
    derive_examples(db, [text_id])
    return True


def _withdraw(db: sqlite3.Connection, route: int) -> None:
    """Examples that the user gave it stay, and then so does the route."""
    had_examples = _remove_examples(db, route)
    if is_unused := not is_claimed(db, route):
        delete_route(db, route)
    elif (kept := all_routes(db).get(route)) and kept.schema:
        _set_schema(db, route, {})
    if had_examples or is_unused:
        note_edit(db, needs_refit=True)


def _remove_examples(db: sqlite3.Connection, route: int, only: int | None = None) -> bool:
    """Those that came with a skill. Returns whether there were any."""
    texts = delete_claims(db, route=route, origin=Origin.SKILL, text=only)
    derive_examples(db, texts)
    erase_unless_labelled(db, texts)
    return bool(texts)
