"""A schema with its references written out, so that following them can neither fetch, loop nor multiply."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from godel.errors import BadInput
from godel.runtime.arguments.marks import Schema
from godel.runtime.arguments.patterns import compiled

MOST_DEPTH, MOST_VALUES, MOST_CHARACTERS = 32, 20_000, 1_000_000

_SCHEMAS = {
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "allOf", "anyOf", "oneOf", "not"),
    *("if", "then", "else", "additionalProperties", "unevaluatedProperties", "propertyNames", "extends"),
}
_SCHEMAS_BY_NAME = {"properties", "dependentSchemas", "dependencies"}
_LEFT_OUT = {"$ref", "$dynamicRef", "$recursiveRef", "$schema", "$id", "id", "$defs", "definitions"}
# jsonschema would match names against these patterns with no time limit.
_WITH_NAME_PATTERNS = {"patternProperties", "additionalProperties", "unevaluatedProperties"}


class _Budget:
    def __init__(self) -> None:
        self._values = self._characters = 0

    def spend(self, value: object, depth: int) -> None:
        """On it and all within it."""
        self._values += 1
        self._characters += len(value) if isinstance(value, str) else 0
        if depth > MOST_DEPTH:
            raise BadInput(f"it is nested over {MOST_DEPTH} levels deep; flatten it")
        if self._values > MOST_VALUES or self._characters > MOST_CHARACTERS:
            raise BadInput(f"it holds over {MOST_VALUES:,} values or {MOST_CHARACTERS:,} characters; shorten it")
        if isinstance(value, Mapping):
            if not all(isinstance(key, str) for key in value):
                raise BadInput("it has a key that is no string; put that in quotes")
            self._characters += sum(map(len, value))
            value = list(value.values())
        if isinstance(value, list):
            for one in value:
                self.spend(one, depth + 1)
        elif not isinstance(value, str | int | float | None):
            raise BadInput(f"it holds a {type(value).__name__}, which JSON lacks; put that in quotes")


def check_size(schema: Schema) -> None:
    _Budget().spend(schema, 0)


def written_out(schema: Schema) -> Schema:
    """A reference that leads outside the schema, or into itself, allows any value."""
    budget = _Budget()

    def out(part: Any, depth: int, followed: tuple[str, ...]) -> Any:
        budget.spend(None, depth)
        if isinstance(part, list):
            return [out(one, depth, followed) for one in part]
        if not isinstance(part, Mapping):
            return part
        own = {}
        for key in part:
            if key in _LEFT_OUT or (key in _WITH_NAME_PATTERNS and "patternProperties" in part):
                continue
            if key in _SCHEMAS:
                own[key] = out(part[key], depth + 1, followed)
            elif key in _SCHEMAS_BY_NAME and isinstance(part[key], Mapping):
                own[key] = {name: out(one, depth + 1, followed) for name, one in part[key].items()}
            else:
                budget.spend(part[key], 0)
                own[key] = part[key]
        if isinstance(own.get("pattern"), str):
            compiled(own["pattern"])
        reference = part.get("$ref")
        if not isinstance(reference, str) or reference in followed:
            return own
        target = out(_target(schema, reference), depth + 1, (*followed, reference))
        if isinstance(target, dict) and target.keys() & own.keys() <= {"title", "description", "default"}:
            return target | own
        return {**own, "allOf": [*own.get("allOf", ()), target]}

    whole: Schema = out(schema, 0, ("#",))
    return whole


def _target(schema: Schema, reference: str) -> Any:
    if not reference.startswith("#/"):
        return {}
    part: Any = schema
    for step in unquote(reference[2:]).split("/"):
        try:
            part = part[int(step) if isinstance(part, list) else step.replace("~1", "/").replace("~0", "~")]
        except (LookupError, ValueError, TypeError):
            return {}
    return part if isinstance(part, Mapping | bool) else {}
