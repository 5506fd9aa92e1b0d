"""Edits of one text: teach and pin. Each runs inside its caller's transaction."""

import sqlite3
from operator import attrgetter

from godel.corpus.annotations import SchemaCheck, to_store
from godel.corpus.labels import Labels
from godel.corpus.routes import existing_route
from godel.corpus.standing import Changes, derive_examples, derive_routes
from godel.errors import BadInput
from godel.formats.arguments.annotations import in_tidy_text
from godel.masking import DETECTED, Secrets
from godel.runtime.arguments.marks import Annotation
from godel.runtime.route import NO_ROUTE
from godel.store.censoring import without_secrets
from godel.store.tables.claims import Claim, add_claims
from godel.store.tables.examples import Origin, exact_answers
from godel.store.tables.families import family_for
from godel.store.tables.questions import record_answer
from godel.store.tables.routes import Declaration, Name, all_routes, declare, is_named_by_user
from godel.store.tables.state import note_edit
from godel.store.tables.texts import remember, stored_request
from godel.texts import check_text, tidy


def teach(
    db: sqlite3.Connection,
    text: str,
    label: str | None,
    annotation: Annotation | None = None,
    secrets: Secrets = DETECTED,
) -> int:
    """Answer this text so from now on, keep that as a goal, and train on it in place of any other label.

    An answer to a question of `review` is no goal: the user did not choose that text. Returns the route.
    Marks count in `text` as it is given. Without an annotation, what was said of this route's arguments stays.
    """
    check_text(text)
    named = Labels(db).ensure(label)
    text, annotation = without_secrets(text, annotation and _checked(db, text, named.route, annotation), secrets)
    text_id = stored_request(db, text)
    route, was_taught = named.route, exact_answers(db, [text_id]).get(text_id) == named.route
    was_asked = record_answer(db, text_id, route)
    origin = Origin.QUESTION if was_asked else Origin.CORRECTION
    claim = Claim(text_id, route, family_for(db, text, route), origin, not was_asked, replaces=True)
    changes = _say(db, claim._replace(annotation=to_store(db, annotation, text, text_id)), text, named)
    # Even a label that was there already may have been held for review, which this ends.
    note_edit(db, needs_refit=any(changes) or not was_taught)
    return route


def pin(db: sqlite3.Connection, text: str, label: str | None) -> int:
    """Answer this text so, and keep that as a goal. It is not trained on, so it is a true check."""
    labels = Labels(db)
    if (route := labels.find(label)) != NO_ROUTE and route not in all_routes(db):
        existing_route(db, label or "")  # It says what is wrong.
    named = labels.ensure(label)
    note_edit(db, needs_refit=any(_say(db, Claim(stored_request(db, text), named.route, goal=True), text, named)))
    return named.route


def _checked(db: sqlite3.Connection, text: str, route: int, annotation: Annotation) -> Annotation | None:
    in_tidy_text(annotation, text, tidy(text))  # It says what is wrong with the marks.
    annotation = annotation._replace(
        marks=tuple(sorted({mark[:3]: mark for mark in annotation.marks}.values(), key=attrgetter("start")))
    )
    if route == NO_ROUTE:
        if annotation.marks or annotation.arguments:
            raise BadInput("a text with no route can have no arguments; name its route, or leave them out")
        return None
    found = all_routes(db).get(route)
    if found and found.schema and (problem := SchemaCheck(found.schema).problem(text, annotation)):
        raise BadInput(f"that breaks the schema of {found.name}: {problem}; see `godel routes show`")
    return annotation


def _say(db: sqlite3.Connection, claim: Claim, text: str, named: Name) -> Changes:
    """The user's own word brings a forgotten text back, and keeps its route whatever becomes of the imports."""
    remember(db, text)
    if named.route != NO_ROUTE and not is_named_by_user(db, named.route):
        declare(db, Declaration(named.route, named.current))
        derive_routes(db, named.route)
    add_claims(db, [(claim, text)])
    return derive_examples(db, [claim.text])
