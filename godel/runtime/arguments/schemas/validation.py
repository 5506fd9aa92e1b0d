"""Whether a schema is sound, and whether a value keeps to it."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from pydantic import JsonValue

from godel.errors import BadInput
from godel.runtime.arguments.marks import Schema
from godel.runtime.arguments.patterns import SECONDS, compiled
from godel.runtime.arguments.schemas.references import check_size, written_out

_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
_NOTES = {"title", "description", "default", "examples", "format", "deprecated", "$comment", "x-reads"}
# jsonschema takes tens of microseconds for a value, and a tenth of a second to import.
_CHECKED_HERE = {"type", "enum", "minimum", "maximum", "minLength", "maxLength", "items", *_NOTES}
_LONGEST_SHOWN, _CHOICES_SHOWN = 60, 8


def check_schema(schema: object, what: str) -> None:
    """`what` names it in the error: "the schema of book_table"."""
    try:
        if not isinstance(schema, Mapping):
            raise BadInput('it is no object; write {"type": "object", "properties": {...}}')
        check_size(schema)
        _check_keywords(schema, schema)
        if (whole := written_out(schema)) != schema:  # A reference may lead to something that is no schema.
            _check_keywords(whole, schema)
        if "object" not in (types_of(whole) or {"object"}):
            raise BadInput('it must describe an object; write {"type": "object", "properties": {...}}')
    except BadInput as error:
        raise BadInput(f"{what} cannot be used: {error}") from None


def violation(schema: Schema, name: str, value: JsonValue) -> str | None:
    """Why a route with this schema cannot take the value for that argument, in plain words."""
    whole = written_out(schema)
    return breach(property_of(whole, name), name, value, draft_of(schema))


def property_of(schema: Schema, name: str) -> Schema | bool:
    """Of one that is written out."""
    own: Schema | bool = {name: schema.get("additionalProperties", True), **properties_of(schema)}[name]
    return own


def properties_of(schema: Schema) -> dict[str, Any]:
    """Of one that is written out."""
    parts = [one for key in ("oneOf", "anyOf", "allOf") for one in schema.get(key, ()) if isinstance(one, Mapping)]
    of_parts = {name: one for part in parts for name, one in properties_of(part).items()}
    return {**of_parts, **schema.get("properties", {})}


def declared_properties(schema: Schema | None) -> dict[str, Any]:
    return properties_of(written_out(schema or {}))


def types_of(schema: Schema) -> set[str]:
    types = schema.get("type", ())
    return {types} if isinstance(types, str) else set(types)


def type_of(value: JsonValue) -> str:
    return "integer" if isinstance(value, float) and value.is_integer() else _TYPES.get(type(value), "null")


def same(one: JsonValue, other: JsonValue) -> bool:
    """To Python, True is 1."""
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def shown(value: JsonValue) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def draft_of(schema: Schema) -> str:
    """The edition of JSON Schema that it is written in, if it says."""
    return str(schema.get("$schema", ""))


def is_simple(own: Schema | bool) -> bool:
    """Whether `breach` needs no jsonschema for it."""
    return isinstance(own, bool) or (
        own.keys() <= _CHECKED_HERE
        and ("items" not in own or (not isinstance(own["items"], list) and is_simple(own["items"])))
    )


def breach(own: Schema | bool, name: str, value: JsonValue, draft: str = "") -> str | None:
    """`own` is the argument's schema, written out."""
    if isinstance(own, bool):
        return None if own else f"the route takes no {name}"
    if (problem := _simple_breach(own, name, value)) or is_simple(own):
        return problem
    error = next(validator(draft)(own).iter_errors(value), None)
    return f"{shown(value)} is no valid {name}: {error.message[:200]}" if error else None


def _simple_breach(own: Schema, name: str, value: JsonValue) -> str | None:
    types, found = types_of(own), type_of(value)
    if types and found not in types and not (found == "integer" and "number" in types):
        return f"{name} takes {' or '.join(sorted(types))} values, and {shown(value)} is none"
    if "enum" in own and not any(same(value, member) for member in own["enum"]):
        choices = ", ".join(map(shown, own["enum"][:_CHOICES_SHOWN])) + ", ..." * (len(own["enum"]) > _CHOICES_SHOWN)
        return f"{shown(value)} is no known {name}: {choices}"
    if isinstance(value, str):
        if len(value) < own.get("minLength", 0):
            return f"{shown(value)} is shorter than the shortest {name}, {own['minLength']} characters"
        if len(value) > own.get("maxLength", len(value)):
            return f"{shown(value)} is longer than the longest {name}, {own['maxLength']} characters"
    elif isinstance(value, list):
        if isinstance(items := own.get("items"), Mapping | bool) and "prefixItems" not in own and is_simple(items):
            return next(filter(None, (breach(items, name, one) for one in value)), None)
    elif found in ("integer", "number"):
        if value < own.get("minimum", value):
            return f"{shown(value)} is below the lowest {name}, {own['minimum']}"
        if value > own.get("maximum", value):
            return f"{shown(value)} is above the highest {name}, {own['maximum']}"
    return None


def _check_keywords(schema: Schema, original: Schema) -> None:
    from jsonschema.exceptions import best_match

    kind = validator(draft_of(original)).plain
    if error := best_match(kind(kind.META_SCHEMA).iter_errors(dict(schema))):
        place = ".".join(map(str, error.absolute_path)) or "its top"
        raise BadInput(f"at {place}, {error.message[:200]}; mend that to be JSON Schema")


@cache
def validator(draft: str) -> Any:
    """jsonschema's class for that edition, with a time limit on patterns."""
    from jsonschema import Draft4Validator, Draft202012Validator, ValidationError, validators

    def pattern(_validator: object, wanted: str, value: object, _schema: object) -> Iterator[ValidationError]:
        try:
            if isinstance(value, str) and not compiled(wanted).search(value, timeout=SECONDS):
                yield ValidationError(f"it does not match {wanted}")
        except TimeoutError:
            yield ValidationError(f"matching it to {wanted} takes too long")

    plain: Any = validators.validator_for({"$schema": draft}, default=Draft202012Validator)
    plain = Draft4Validator if "draft-03" in draft else plain
    limited: Any = validators.extend(plain, {"pattern": pattern})  # type: ignore[no-untyped-call]
    limited.plain = plain
    return limited
