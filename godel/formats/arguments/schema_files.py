"""A file that holds one route's schema, by itself or in a tool's definition."""

from pathlib import Path

from godel.errors import BadInput
from godel.formats.json_file import as_json, json_in, load_json
from godel.runtime.arguments.marks import Schema
from godel.runtime.arguments.schemas.validation import check_schema

_AROUND_A_SCHEMA = ("function", "inputSchema", "input_schema", "parameters")
_OF_A_SCHEMA = {"properties", "required", "additionalProperties", "$ref", "allOf", "anyOf", "oneOf"}


def read_schema(path: Path, content: str) -> Schema:
    if path.suffix.lower() == ".json" or (path.suffix.lower() not in (".yml", ".yaml") and content.lstrip()[:1] == "{"):
        documents = load_json(path, content)
    else:
        from godel.formats.yaml_file import load_yaml

        documents = load_yaml(path, content)
    schema = json_in(as_json(documents[0].value, str(path)), str(path)) if len(documents) == 1 else None
    for key in _AROUND_A_SCHEMA:
        schema = schema.get(key, schema) if isinstance(schema, dict) else schema
    # Any object is a JSON Schema, so `{"room": {"type": "string"}}` would be one that says nothing.
    if not isinstance(schema, dict) or not schema.keys() & _OF_A_SCHEMA:
        raise BadInput(f'{path} holds no schema; write one such as {{"properties": {{"room": {{"type": "string"}}}}}}')
    check_schema(schema, f"the schema in {path}")
    return schema
