"""Rows with arguments, given to a store without a file."""

from pathlib import Path

from godel.corpus.intake import add_rows
from godel.formats.rows import Place, Reading, Row
from godel.runtime.arguments.marks import Annotation, Mark
from godel.store.tables.examples import Origin
from godel.store.tables.imports import State
from tests.corpus.by_hand import judge

TEXT, KEY = "paint the hall red", "ghp_" + "a1B2c3D4e5F6" * 3
SCHEMA = {
    "properties": {"coats": {"type": "integer", "maximum": 3}, "colour": {"enum": ["red"]}, "room": {"type": "string"}},
    "additionalProperties": False,
}


def marked(text, arguments=None, asked=(), **letters):
    marks = (Mark(name, text.index(one), text.index(one) + len(one)) for name, one in letters.items())
    return Annotation(tuple(sorted(marks, key=lambda mark: mark.start)), arguments, asked)


def reading(name, *rows, origin=Origin.FILE, label="paint", **declared):
    made = [
        Row(Place(Path(name), line), text, label, origin=origin, annotation=annotation)
        for line, (text, annotation) in enumerate(rows, 1)
    ]
    return Reading(made, **declared)


def give(store, name, *rows, sync=False, state=State.LEARNED, **more):
    with store.writing():
        intake = add_rows(store.db, reading(name, *rows, **more), [Path(name)], sync=sync)
    if state:
        judge(store, intake.imports, state)
    return intake


ROOM, COLOUR = (TEXT, marked(TEXT, room="hall")), (TEXT, marked(TEXT, colour="red"))
