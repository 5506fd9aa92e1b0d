"""An annotation on its way into a claim."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import JsonValue

from godel.runtime.arguments.marks import Annotation, Schema
from godel.runtime.arguments.offsets import as_tidy
from godel.runtime.arguments.respelling import recased
from godel.runtime.arguments.schemas.references import written_out
from godel.runtime.arguments.schemas.validation import breach, draft_of, properties_of, types_of
from godel.store.tables.annotations import encode
from godel.store.tables.texts import text_of
from godel.texts import tidy

_NUMERAL = re.compile(r"(-?\d{1,15}) ?%?")


def to_store(db: sqlite3.Connection, annotation: Annotation | None, written: str, text: int) -> str | None:
    """Its marks count in `written`. They are moved to the stored text, which may be spelled otherwise."""
    if annotation is None:
        return None
    if annotation.marks and (stored := text_of(db, text) or "") != written:
        annotation = recased(annotation._replace(marks=as_tidy(annotation.marks, written)), tidy(written), stored)
    return encode(annotation)


class SchemaCheck:
    """Whether annotations keep to a route's declared schema. One may lack a required argument."""

    def __init__(self, schema: Schema) -> None:
        whole = written_out(schema)
        self._properties, self._draft = properties_of(whole), draft_of(schema)
        self._others: Any = whole.get("additionalProperties", True)

    def problem(self, text: str, annotation: Annotation) -> str | None:
        return next(filter(None, self._problems(text, annotation)), None)

    def _problems(self, text: str, annotation: Annotation) -> Iterator[str | None]:
        given, times = annotation.arguments or {}, Counter(mark.name for mark in annotation.marks)
        for name, value in given.items():
            yield breach(self._own(name), name, value, self._draft)
        for name, start, end, value in (mark for mark in annotation.marks if mark.name not in given):
            own = self._own(name)
            types = set() if isinstance(own, bool) else types_of(own)
            if "array" in types and not isinstance(value, list):
                own = items if isinstance(items := own.get("items", True), dict | bool) else True
            elif times[name] > 1 and types:
                yield f"{name} is marked {times[name]} times, and takes one value"
            yield self._of_a_mark(own, name, text[start:end], value)

    def _own(self, name: str) -> Any:
        return self._properties.get(name, self._others)

    def _of_a_mark(self, own: Any, name: str, letters: str, value: JsonValue) -> str | None:
        """Words may be a synonym, or spell a number. Only what is plainly the value is held to the schema."""
        said = letters if value is None else value
        if isinstance(own, bool) or not isinstance(said, str):
            return breach(own, name, said, self._draft)
        types = types_of(own)
        if types & {"integer", "number"} and "string" not in types and (numeral := _NUMERAL.fullmatch(said)):
            return breach(own, name, int(numeral[1]), self._draft)
        if "enum" in own:
            is_the_value = said != letters and all(isinstance(member, str) for member in own["enum"])
        else:
            is_the_value = types == {"string"} and "format" not in own
        return breach(own, name, said, self._draft) if is_the_value else None
