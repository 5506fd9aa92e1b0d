"""The arguments that the router finds in a request, for each route that a person may choose."""

import sqlite3
from collections.abc import Collection, Sequence

from pydantic import JsonValue

from godel.formats.rasa.entity_marks import with_marks
from godel.message import Message
from godel.runtime.arguments.draft import Draft
from godel.runtime.model import Model
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.store.tables.examples import training_examples


class Guess(Message):
    """To teach it, give `entities` and `arguments` back."""

    entities: list[dict[str, JsonValue]]
    arguments: dict[str, JsonValue] | None
    """Null unless one of them stands nowhere in the text."""
    values: dict[str, JsonValue]
    """The call's arguments, as of now."""
    marked: str | None
    """The text with Rasa's marks, unless it has brackets of its own that would be read as such."""


def routes_with_arguments(db: sqlite3.Connection, terms: Terms) -> set[str]:
    annotated = {
        e.route for e in training_examples(db) if e.annotation and (e.annotation.marks or e.annotation.arguments)
    }
    return {one.name for id, one in terms.routes.items() if id in annotated or (one.schema or {}).get("properties")}


def guesses(
    model: Model, terms: Terms, texts: Sequence[str], routes: Sequence[Collection[str]]
) -> list[dict[str, Guess]]:
    """For each tidy text, by each of its `routes`."""
    if not any(routes):
        return [{} for _ in texts]
    batch, council = weigh(model, terms, texts).batch, model.council
    by_name = {route.name: route for route in terms.routes.values()}

    def guess(row: int, name: str) -> Guess:
        route, text = by_name[name], texts[row]
        draft = terms.templates.read(text, terms.known, {route.id: route}).best() if terms.templates else None
        draft = draft or council.fill(Draft(text, route, council.column_of.get(route.id), terms.known), batch, row)
        return Guess(
            entities=[{"entity": mark.name, "start": mark.start, "end": mark.end} for mark in draft.marks],
            arguments=dict(draft.arguments) if draft.arguments.keys() - {mark.name for mark in draft.marks} else None,
            values=dict(draft.arguments),
            marked=marked(draft),
        )

    return [{name: guess(row, name) for name in names} for row, names in enumerate(routes)]


def marked(draft: Draft) -> str | None:
    return with_marks(draft.text, tuple(mark._replace(value=None) for mark in draft.marks))
