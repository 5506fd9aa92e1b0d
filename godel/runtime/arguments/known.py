"""Known values: the rooms, devices or contacts that an argument may name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import JsonValue


class KnownValue(NamedTuple):
    value: JsonValue
    spellings: tuple[str, ...] = ()
    """Its synonyms. A value that is a string is a spelling of itself too."""
    context: Mapping[str, JsonValue] | None = None
    """What a template may require of it, such as a device's domain."""


@dataclass(frozen=True)
class ValueList:
    values: tuple[KnownValue, ...] = ()
    closed: bool = True
    """Whether any other value is unknown, so that no call with it is ready. An open list only helps to find values."""
    patterns: tuple[str, ...] = ()
    """Regular expressions for further values."""


KnownValues = Mapping[str, ValueList]
"""By the argument's name."""
