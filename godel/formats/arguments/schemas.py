"""A route's schema, on its way from a file into a reading."""

import re
from contextlib import suppress
from typing import Any

from godel.errors import BadInput
from godel.formats.json_file import as_json, json_in
from godel.formats.rows import Place, Reading
from godel.runtime.arguments.marks import Schema
from godel.runtime.arguments.schemas.references import check_size
from godel.runtime.arguments.schemas.validation import check_schema

# To check these would only cost the import of jsonschema.
_OF_NO_ARGUMENTS: list[tuple[str, object]] = [
    ("type", "object"),
    ("properties", {}),
    ("required", []),
    ("additionalProperties", False),
]
_GEMINI_TYPE = re.compile(r'"type":"(?:OBJECT|ARRAY|STRING|INTEGER|NUMBER|BOOLEAN|NULL)"')
_MOST_CHECKED_APART = 100


def check_limits(schema: object, place: Place, label: str) -> None:
    try:
        check_size(schema if isinstance(schema, dict) else {"": schema})
    except BadInput as error:
        raise BadInput(f"{place}: the schema of {label[:80]} is over a limit: {error}") from None


def with_required(schema: object) -> object:
    """A tool that names no required argument has none. Left unsaid, they would be inferred from its examples."""
    if isinstance(schema, dict) and schema.get("properties") and "draft-04" not in str(schema.get("$schema")):
        return schema | {"required": schema.get("required") or []}  # The fourth draft forbids an empty list.
    return schema


def add_schema(reading: Reading, place: Place, label: str, given: object) -> None:
    """Of one that is at fault the sound parts are kept, so that no call is ready without what it needs."""
    what, schema = f"the schema of {label[:80]}", None
    try:
        text = given if isinstance(given, str) else as_json(given, what)
        if isinstance(given, dict) and given.get("type") == "OBJECT":
            text = _GEMINI_TYPE.sub(lambda found: found[0].lower(), text)
        schema = json_in(text, what)
        if not isinstance(schema, dict) or not all(pair in _OF_NO_ARGUMENTS for pair in schema.items()):
            check_schema(schema, what)
    except BadInput as error:
        schema = _sound_parts(schema) if isinstance(schema, dict) else None
        reading.leave_out_arguments(place, f"{error}. Only its sound parts are used" if schema else str(error))
    if schema:
        reading.schemas[label] = schema


def _sound_parts(given: dict[str, Any]) -> Schema | None:
    """Its arguments' names, which are required, and what it says validly of each."""
    properties = given["properties"] if isinstance(given.get("properties"), dict) else {}
    listed = given["required"] if isinstance(given.get("required"), list) else []
    required, kept = [name for name in listed if isinstance(name, str)], {}
    for name, one in properties.items():
        # JSON Schema's third draft says so in the argument itself, as many tools still do.
        if isinstance(one, dict) and isinstance(one.get("required"), bool) and one.pop("required"):
            required.append(name)
        is_sound = len(properties) <= _MOST_CHECKED_APART and _is_sound({"properties": {name: one}})
        kept[name] = one if is_sound else {}
    names_only: dict[str, Any] = {name: {} for name in kept}
    for arguments in (kept, names_only):
        if _is_sound(schema := {"properties": arguments, "required": list(dict.fromkeys(required))}):
            return schema if arguments or required else None
    return None


def _is_sound(schema: Schema) -> bool:
    with suppress(BadInput):
        check_schema(schema, "it")
        return True
    return False
