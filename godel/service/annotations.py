"""What a lesson says of its arguments, as a caller gives that."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ConfigDict, Field, JsonValue, StrictInt, ValidationError

from godel.errors import BadInput, first_problem
from godel.formats.rasa.entity_marks import marks_in, name_of, without_marks
from godel.message import Message
from godel.runtime.arguments.marks import Annotation, Mark
from godel.runtime.decision import Entity
from godel.texts import check_text
from godel.tools.plain_json import plain_json

Entities = Iterable[Entity | Mapping[str, Any]]

_MOST = 200


class GivenEntity(Message):
    model_config = ConfigDict(extra="ignore")  # Rasa's have an extractor, and more.

    entity: str = Field(max_length=200)
    start: StrictInt
    end: StrictInt
    role: str | None = Field(None, max_length=200)
    value: JsonValue = None


class _Given(Message):
    entities: list[GivenEntity] | None = Field(max_length=_MOST)
    arguments: dict[str, JsonValue] | None = Field(max_length=_MOST)


def annotation_of(text: str, entities: Entities | None, arguments: object) -> Annotation | None:
    """With neither, nothing is said of the arguments. An empty one says that there are none."""
    if entities is None and arguments is None:
        return None
    check_text(text)
    try:
        given = _Given.model_validate(plain_json({"entities": entities, "arguments": arguments}, "the arguments"))
    except ValidationError as error:
        raise BadInput(first_problem(error)) from None
    # Most programs repeat the letters as the value, which says nothing of what "four" means.
    marks = (
        Mark(name_of(vars(one)), one.start, one.end, None if one.value == text[one.start : one.end] else one.value)
        for one in given.entities or ()
    )
    annotation = Annotation(tuple(marks), given.arguments)
    for mark in annotation.marks:
        if given.arguments is not None and mark.name not in given.arguments:
            raise BadInput(f"{mark.name[:80]} is marked, but is not among the arguments; give all of them there")
    return annotation


def entities_in(marked: str) -> tuple[str, list[dict[str, Any]]]:
    """The text without Rasa's marks, and what they say."""
    check_text(marked)
    entities = [
        {"entity": name, "start": start, "end": end, "value": value} for name, start, end, value in marks_in(marked)
    ]
    return without_marks(marked), entities


def entities_of(text: str, marked: str) -> list[dict[str, Any]]:
    """`marked` is `text` with Rasa's marks."""
    plain, entities = entities_in(marked)
    if plain != text:
        raise BadInput("the marked text must keep the request's own words; only put marks such as [four](people) in it")
    return entities
