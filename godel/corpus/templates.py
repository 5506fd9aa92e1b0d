"""From the sentence templates that files gave to those in force."""

import sqlite3
from typing import TYPE_CHECKING

from godel.corpus.standing import Reckoning
from godel.store.tables.routes import declarations
from godel.store.tables.templates import all_templates, other_examples

if TYPE_CHECKING:
    from godel.runtime.templates.readings import Templates


def templates_in_force(db: sqlite3.Connection) -> "Templates | None":
    """Those of the imports that the judges passed. A file's take the place of those that it gave before."""
    if not (given := all_templates(db)):
        return None
    from godel.runtime.templates.readings import Templates

    counts = Reckoning(db, waiting=()).counts
    last = {one.file: one.number for one, _ in given if counts(one)}
    stored = tuple((one.route, blocks) for one, blocks in given if last.get(one.file) == one.number)
    others: dict[int, list[str]] = {route: [] for route, _ in stored}
    for route, text in other_examples(db):
        others.get(route, []).append(text)
    return Templates(stored, others, {one.route for one in declarations(db) if one.schema and one.number is None})
