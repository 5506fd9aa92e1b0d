"""A route's schema, on its way from a file into a reading."""

from typing import Any

from godel.errors import BadInput
from godel.formats.json_file import as_json, json_in
from godel.formats.rows import Place, Reading
from godel.runtime.arguments.marks import Schema
from godel.runtime.arguments.references import check_size
from godel.runtime.arguments.schema import check_schema

# To check these would only cost the import of jsonschema.
_OF_NO_ARGUMENTS: list[tuple[str, object]] = [
    ("type", "object"),
    ("properties", {}),
    ("required", []),
    ("additionalProperties", False),
]


def check_limits(schema: object, place: Place, label: str) -> None:
    try:
        check_size(schema if isinstance(schema, dict) else {"": schema})
    except BadInput as error:
        raise BadInput(f"{place}: the schema of {label[:80]} is over a limit: {error}") from None


def add_schema(reading: Reading, place: Place, label: str, given: object) -> None:
    """Of one that is at fault, the names of its arguments are kept, so that no call is ready without those it needs."""
    what = f"the schema of {label[:80]}"
    try:
        schema = json_in(given if isinstance(given, str) else as_json(given, what), what)
        if not isinstance(schema, dict) or not all(pair in _OF_NO_ARGUMENTS for pair in schema.items()):
            check_schema(schema, what)
    except BadInput as error:
        schema = _names_only(given)
        reading.leave_out_arguments(place, f"{error}. Only its arguments' names are used" if schema else str(error))
    if schema:
        reading.schemas[label] = schema


def _names_only(given: Any) -> Schema | None:
    if not isinstance(given, dict):
        return None
    properties = given["properties"] if isinstance(given.get("properties"), dict) else {}
    required = given["required"] if isinstance(given.get("required"), list) else []
    # JSON Schema's third draft says so in the argument itself, as many tools still do.
    required = required + [
        name for name, one in properties.items() if isinstance(one, dict) and one.get("required") in (True, "true")
    ]
    names = list(dict.fromkeys(name for name in required if isinstance(name, str)))
    try:
        schema: Schema = json_in(as_json({"properties": {name: {} for name in properties}, "required": names}, ""), "")
        check_size(schema)
    except BadInput:
        return None
    return schema if properties or names else None
