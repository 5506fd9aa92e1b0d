"""The corpus, written back out in a form that `init` and `add` read."""

import sqlite3
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from godel.corpus.labels import spelling
from godel.corpus.values import known_values
from godel.formats import writers
from godel.formats.arguments.columns import as_columns
from godel.formats.columns import APART, EXACT, IS_GOAL, ORIGIN, PIN, SCHEMA
from godel.formats.writers import COLUMNS, Corpus, Record
from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.respelling import recased
from godel.store import Store
from godel.store.tables.claims import spellings
from godel.store.tables.examples import Example, Origin, Taught, all_examples, taught_answers, training_examples
from godel.store.tables.families import family_keys
from godel.store.tables.routes import all_routes
from godel.store.tables.state import NONE_LABEL, corpus_state
from godel.texts import shape_of, tidy


class _Row(NamedTuple):
    text: str
    route: int
    family: str
    origin: str
    annotation: Annotation | None


def write_file(store: Store, file: Path) -> list[str]:
    """Returns what its format could not hold."""
    return writers.write_corpus(_corpus(store), file)


def as_json_lines(store: Store) -> str:
    return writers.json_lines(_corpus(store))


def as_table(store: Store) -> tuple[str, list[str]]:
    """Its content, and what it could not hold."""
    return writers.table(_corpus(store))


def _corpus(store: Store) -> Corpus:
    with store.reading():
        return Corpus(_records(store.db), known_values(store.db), corpus_state(store.db).none_label or NONE_LABEL)


def _records(db: sqlite3.Connection) -> list[Record]:
    # The user's own test file stays out, or a router built from the export would train on it.
    examples = (training_examples if corpus_state(db).own_test_file else all_examples)(db)
    routes, keys, written, taught = all_routes(db), family_keys(db), spellings(db), taught_answers(db)
    labelled: list[Example | Taught] = [*examples, *taught]
    texts = {one.text_id: tidy(written[one.text_id] or one.text) for one in labelled}
    exact = {(texts[one.text_id], one.route): one.goal for one in taught}
    rows = [
        _Row(
            texts[e.text_id],
            e.route,
            # A family that came from the masked text is left to come from it again, as a name would split it by route.
            "" if keys[e.family] == shape_of(e.text) else str(e.family),
            e.origin,
            e.annotation and recased(e.annotation, e.text, texts[e.text_id]),
        )
        for e in examples
        if e.origin != Origin.SKILL  # A skill's route is of no use without the skill.
    ]
    learned = {(row.text, row.route) for row in rows}
    rows += [_Row(*key, "", PIN, None) for key in exact if key not in learned]
    has_arguments = any(row.annotation for row in rows)
    schemas = {row.route: schema for row in rows if row.route in routes and (schema := routes[row.route].schema)}
    has_schemas = bool(schemas)
    # Without the marks, every row would be trained on and scored when it is read back.
    needs_marks = bool(exact) or any(row.origin != Origin.FILE for row in rows)
    words = {goal: word for word, goal in IS_GOAL.items()}
    alike = Counter(map(spelling, [NONE_LABEL, *(route.name for route in routes.values())]))
    has_alike, records = len(alike) < alike.total(), []
    for text, route, family, origin, annotation in rows:
        _, name, description, read_only, _ = routes.get(route) or (None, None, "", False, None)
        record: Record = dict(zip(COLUMNS, (text, name, family, read_only, description), strict=True))
        if has_arguments:
            record |= as_columns(annotation, text)
        if needs_marks:
            record |= {ORIGIN: origin, EXACT: words[exact.get((text, route))]}
        if has_alike:  # Without this mark, `Greet` and `greet` would be read back as one route.
            record[APART] = bool(name and alike[spelling(name)] > 1)
        if has_schemas:
            record[SCHEMA] = schemas.pop(route, None)
        records.append(record)
    return records
