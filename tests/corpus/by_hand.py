"""Imports with no router, whose verdicts are given by hand, and what a user then sees."""

import json
from pathlib import Path

from godel.corpus.imports import settle, waiting_imports
from godel.service import edit, imports
from godel.service.export import as_json_lines
from godel.store.tables.examples import taught_answers
from godel.store.tables.imports import State
from godel.store.tables.routes import all_routes
from godel.store.tables.state import corpus_state

FIRST = ["blue paint", "red paint", "soap wash"]
"""What the fixture `one` holds."""


def write(name, *rows):
    """A row is "text label", a record, or a tool."""
    records = [
        dict(zip(("text", "label"), row.split(" ", 1), strict=True)) if isinstance(row, str) else row for row in rows
    ]
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(records))
    return Path(name)


def row(text, label, **more):
    return {"text": text, "label": label, **more}


def tool(name, description):
    return {"name": name, "description": description, "inputSchema": {"type": "object"}}


def judge(store, numbers, state=State.LEARNED):
    with store.writing():
        settle(store.db, numbers, state, line=0, revision=corpus_state(store.db).revision)


def add(store, name, *rows, state=State.LEARNED, sync=False):
    """With no rows, a file or folder as it is."""
    intake = edit.add(store, [write(name, *rows) if rows else Path(name)], sync=sync)
    judge(store, {one.number for one in waiting_imports(store.db)} & set(intake.imports), state)
    return intake


def exported(store):
    return [json.loads(line) for line in as_json_lines(store).splitlines()]


def labels(store):
    return sorted(f"{one['text']} {one['label']}" for one in exported(store))


def names(store):
    return [route.name for route in edit.list_routes(store)]


def states(store):
    return [one.state for one in imports.list_imports(store)]


def corpus(store):
    """All that a user sees of it. Families are dealt once, and outlast the import that brought them."""
    routes = all_routes(store.db)
    rows = sorted(
        json.dumps({name: value for name, value in one.items() if name != "family"}) for one in exported(store)
    )
    answers = {one.key: (one.route and routes[one.route].name, one.goal) for one in taught_answers(store.db)}
    return rows, edit.list_routes(store), answers
