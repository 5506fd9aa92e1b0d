"""What a claim says of arguments, as it is stored. Equal annotations are equal strings."""

import json
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from godel.runtime.arguments.marks import Annotation, Mark


class Annotated(NamedTuple):
    route: int
    text: str
    file: str | None
    line: int | None
    annotation: Annotation


def encode(annotation: Annotation) -> str:
    marks, arguments, asked = annotation
    plain = [marks, None if arguments is None else dict(arguments), asked]
    return json.dumps(plain, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def decode(stored: str) -> Annotation:
    marks, arguments, asked = json.loads(stored)
    return Annotation(tuple(map(Mark._make, marks)), arguments, tuple(asked))


def names_in(annotation: Annotation) -> set[str]:
    return {mark.name for mark in annotation.marks}.union(annotation.arguments or ())


def annotated_examples(db: sqlite3.Connection) -> Iterator[Annotated]:
    rows = db.execute(
        "SELECT route, t.text, file, line, annotation FROM claims c JOIN texts t ON t.id = c.text "
        "WHERE annotation IS NOT NULL AND stands = 1 ORDER BY c.id"
    )
    return (Annotated._make((*row, decode(annotation))) for *row, annotation in rows.fetchall())


def annotated_claims(db: sqlite3.Connection, text: int | None = None) -> Iterator[tuple[int, str, Annotation]]:
    """Standing or not, on one text or on all. Each is after its id and its text."""
    query = "SELECT c.id, t.text, annotation FROM claims c JOIN texts t ON t.id = c.text WHERE annotation IS NOT NULL"
    rows = db.execute(f"{query} AND c.text = ?", (text,)) if text else db.execute(query)
    return ((id, stored, decode(annotation)) for id, stored, annotation in rows.fetchall())


def set_annotation(db: sqlite3.Connection, claim: int, annotation: Annotation | None) -> None:
    db.execute("UPDATE claims SET annotation = ? WHERE id = ?", (annotation and encode(annotation), claim))
