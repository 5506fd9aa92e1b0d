"""From the sentence templates that files gave to those in force."""

import sqlite3
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING

from godel.corpus.standing import Reckoning
from godel.formats.rows import Place, Reading, Row
from godel.masking import Secrets
from godel.runtime.templates.block import encode
from godel.store.tables.templates import add_templates, all_templates, other_examples
from godel.store.tables.texts import forgotten

if TYPE_CHECKING:
    from godel.runtime.templates.answers import Templates


def keep_templates(
    db: sqlite3.Connection, reading: Reading, rows: Iterable[Row], route_of: Mapping[str | None, int], secrets: Secrets
) -> None:
    """Once the routes of these rows are declared."""
    is_forgotten = forgotten(db)
    is_unwanted = cache(lambda text: is_forgotten(text) or secrets.mask(text) != text)
    declared = {(row.place.file, row.label) for row in rows} if reading.templates else set()
    for (file, label), blocks in reading.templates.items():
        if (file, label) in declared and route_of[label]:
            add_templates(db, route_of[label], Place(file).source, encode(blocks, is_unwanted))


def templates_in_force(db: sqlite3.Connection) -> "Templates | None":
    """Those of the imports that the judges passed. A file's take the place of those that it gave before."""
    if not (given := all_templates(db)):
        return None
    from godel.runtime.templates.answers import Templates

    counts = Reckoning(db, waiting=()).counts
    last = {one.file: one.number for one, _ in given if counts(one)}
    stored = tuple((one.route, blocks) for one, blocks in given if last.get(one.file) == one.number)
    others: dict[int, list[str]] = {route: [] for route, _ in stored}
    for route, text in other_examples(db):
        others.get(route, []).append(text)
    return Templates(stored, others)
