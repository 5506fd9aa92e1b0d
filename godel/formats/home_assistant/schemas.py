"""What an intent's templates say of its arguments: their schema, and the values that they can take."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from godel.formats.arguments.value_lists import distinct
from godel.formats.home_assistant.grammar import OF_THE_HOME, Grammar, Uses
from godel.formats.home_assistant.lists import schema_of_range
from godel.formats.json_values import Fields
from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.runtime.arguments.marks import Schema
from godel.runtime.arguments.schemas.validation import type_of
from godel.runtime.templates.block import Block


class Slots:
    """Of one intent."""

    def __init__(self) -> None:
        self._kinds = defaultdict[str, list[Fields]](list)
        self._choices = defaultdict[str, dict[str, Any]](dict)

    def add(self, block: Block, uses: Uses) -> None:
        for name, value in block["slots"].items():
            self._choices[name][repr(value)] = value
        for name, wanted in block["requires_context"].items():
            if isinstance(wanted, dict) and (slot := wanted.get("slot")):
                self._kinds[slot if isinstance(slot, str) else name].append({"type": "string"})
        if block["context_area"]:
            self._kinds["area"].append({"type": "string"})
        for name, list_name in uses.slots:
            body = uses.lists[list_name]
            outs = [one.get("out") for one in body.get("values", ())]
            if "range" in body:
                self._kinds[name].append(schema_of_range(body["range"]))
            elif not outs or None in outs or list_name in OF_THE_HOME:
                self._kinds[name].append({"type": "string"})
            else:
                self._choices[name] |= {repr(value): value for value in outs}

    def schema(self, required: Iterable[str]) -> Schema:
        properties = {name: self._property(name) for name in sorted({*self._kinds, *self._choices})}
        return {"type": "object", "properties": properties, "required": [n for n in required if n in properties]}

    def _property(self, name: str) -> Fields:
        kinds, choices = self._kinds[name], list(self._choices[name].values())
        ranges = [one for one in kinds if "minimum" in one]
        ways: list[Fields] = [{"type": "string"}] if len(ranges) < len(kinds) else []
        choices = [one for one in choices if not (ways and isinstance(one, str))]
        if ranges:
            least, most = min(one["minimum"] for one in ranges), max(one["maximum"] for one in ranges)
            kind = "number" if any(one["type"] == "number" for one in ranges) else "integer"
            ways.append({"type": kind, "minimum": least, "maximum": most})
            choices = [one for one in choices if not (type_of(one) in ("integer", kind) and least <= one <= most)]
        ways += [{"enum": choices}] if choices else []
        return ways[0] if len(ways) == 1 else {"anyOf": ways}


def value_list(grammar: Grammar, name: str, list_name: str, body: Fields) -> ValueList:
    """Only those of the home are closed, since other lists or a range may fill the same argument."""
    values = [
        KnownValue(spellings[0] if one.get("out") is None else one["out"], tuple(spellings), one.get("context"))
        for one in body["values"]
        if (spellings := grammar.spellings(one["in"]))
    ]
    return ValueList(distinct(values), closed=name == list_name and name in OF_THE_HOME)
