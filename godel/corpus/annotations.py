"""An annotation on its way into a claim."""

import sqlite3

from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.offsets import as_tidy
from godel.runtime.arguments.respelling import recased
from godel.store.tables.annotations import encode
from godel.store.tables.texts import text_of
from godel.texts import tidy


def to_store(db: sqlite3.Connection, annotation: Annotation | None, written: str, text: int) -> str | None:
    """Its marks count in `written`. They are moved to the stored text, which may be spelled otherwise."""
    if annotation is None:
        return None
    if annotation.marks and (stored := text_of(db, text) or "") != written:
        annotation = recased(annotation._replace(marks=as_tidy(annotation.marks, written)), tidy(written), stored)
    return encode(annotation)
