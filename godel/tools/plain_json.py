"""Python values as the JSON that programs, episodes and contracts hold."""

import json
from collections.abc import Mapping

from pydantic import JsonValue
from pydantic_core import PydanticSerializationError, to_jsonable_python

from godel.errors import BadInput

MOST_LEVELS = 100  # Pydantic writes deeper values than it can read back.


def plain_json(value: object, what: str, *, nan_as_null: bool = False) -> JsonValue:
    """Tuples, dates, dataclasses and the like become what Pydantic makes of them."""
    try:
        converted = to_jsonable_python(value, inf_nan_mode="null" if nan_as_null else "constants")
        plain: JsonValue = json.loads(json.dumps(converted, allow_nan=False, ensure_ascii=False).encode())
    except (PydanticSerializationError, ValueError, TypeError, RecursionError) as error:
        raise BadInput(f"{what} must be plain JSON: {error}") from None
    level = [plain]
    for _ in range(MOST_LEVELS):
        inside = (part.values() if isinstance(part, dict) else part for part in level if isinstance(part, dict | list))
        if not (level := [part for parts in inside for part in parts]):
            return plain
    raise BadInput(f"{what} must be nested fewer than {MOST_LEVELS} levels deep; flatten it")


def plain_arguments(arguments: Mapping[str, object]) -> dict[str, JsonValue]:
    return {name: plain_json(value, f"the argument {name}") for name, value in arguments.items()}
