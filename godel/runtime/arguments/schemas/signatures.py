"""Each route's schema in force: the declared one, laid over the one that its examples showed."""

import json
from collections.abc import Mapping
from functools import cached_property
from importlib import import_module
from typing import Any
from weakref import WeakValueDictionary
from zlib import crc32

from godel.arrays import Arrays
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.marks import Schema
from godel.runtime.arguments.parsers.languages import Language, language_of
from godel.runtime.arguments.schemas.parameter import MOMENTS, Parameter, words_in_name
from godel.runtime.arguments.schemas.references import written_out
from godel.runtime.arguments.schemas.validation import (
    declared_properties,
    draft_of,
    is_simple,
    properties_of,
    validator,
)
from godel.runtime.arguments.words import key_of
from godel.runtime.route import Route

LEARNED = "arguments.learned"
_OF_THE_WHOLE = {"anyOf", "oneOf", "allOf", "not", "if", "dependentRequired", "dependentSchemas", "dependencies"}
_IN_USE: WeakValueDictionary[bytes, "Signatures"] = WeakValueDictionary()


def schema_in_force(weights: Arrays, route: Route) -> Schema | None:
    """`weights` are those of a council. None for a route that takes no arguments."""
    routes = weights["routes"].tolist()
    signature = signatures_of(weights).of(route, routes.index(route.id) if route.id in routes else None)
    return signature.schema if signature else None


def laid_over(declared: Schema | None, inferred: Schema | None) -> Schema:
    if declared is None or inferred is None:
        return declared or inferred or {}
    whole = written_out(declared)
    added = {} if whole.get("additionalProperties") is False else inferred["properties"]
    own = properties_of(whole)
    added = {name: one for name, one in added.items() if name not in own}
    required = whole.get("required", [name for name in inferred.get("required", ()) if name in own or name in added])
    properties = {**declared.get("properties", {}), **added}
    return {"type": "object", **declared, "properties": properties, **({"required": required} if required else {})}


def word_number(key: str) -> int:
    return crc32(key.encode())


class Signature:
    """A route's parameters."""

    def __init__(self, route: Route, learned: Mapping[str, Any], language: Language) -> None:
        self.declared, self.language, self.draft = route.schema, language, draft_of(route.schema or {})
        self.schema = laid_over(route.schema, learned.get("schema"))
        whole, self._learned = written_out(self.schema), learned.get("arguments", {})
        self.declared_names = declared_properties(route.schema).keys()
        self.parameters = {name: self._parameter(name, one) for name, one in properties_of(whole).items()}
        booleans = [name for name, one in self.parameters.items() if one.kind == "boolean"]
        self.switches = {name: set(words_in_name(name)) - {"is"} for name in booleans}
        """The words in each boolean's name."""
        self._others = whole.get("additionalProperties", True)
        every = [whole, *(one for one in whole.get("allOf", ()) if isinstance(one, Mapping))]
        self.required = tuple(dict.fromkeys(name for one in every for name in one.get("required", ())))
        self.of_the_whole = {key: whole[key] for key in whole if key in (*_OF_THE_WHOLE, "then", "else")}
        """What it asks of the arguments together."""
        self.unspoken = [name for name in learned.get("unspoken", ()) if name in self.parameters]
        """Most of its examples have these, though their texts do not say them."""
        self.knows_answers: bool = learned.get("knows_answers", False)
        """It has enough examples of answers for the tagger to be trusted with them."""
        self._frame, self._name = frozenset(learned.get("frame", ())), route.spoken_name() or ""

    def parameter(self, name: str) -> Parameter:
        return self.parameters.get(name) or self._parameter(name, self._others)

    def is_frame(self, key: str) -> bool:
        """Whether the word is one that stands around values: a common one, or one outside the examples' marks."""
        return key in self._plain or not key[0].isalnum() or word_number(key) in self._frame

    def needs(self) -> set[str]:
        """What it would load during its first request."""
        kinds = {"duration" if one.unit else one.looks_like for one in self.parameters.values()}
        is_plain = not self.of_the_whole and all(is_simple(one.schema) for one in self.parameters.values())
        wanted = {"words": kinds, "times": kinds & {*MOMENTS, "duration"}, "jsonschema": not is_plain}
        return {need for need, is_wanted in wanted.items() if is_wanted}

    @cached_property
    def _plain(self) -> frozenset[str]:
        return self.language.common | set(key_of(self._name).split())

    def _parameter(self, name: str, schema: Schema | bool) -> Parameter:
        return Parameter(name, schema, self._learned.get(name, {}))


class Signatures:
    def __init__(self, learned: Mapping[str, Any]) -> None:
        self.language = language_of(learned.get("language", "en"))
        self._learned = {int(column): one for column, one in learned.get("routes", {}).items()}
        self._made: dict[tuple[int, int | None], Signature] = {}
        if needs := learned.get("needs"):  # Or the first request would wait for them.
            import_module("rapidfuzz.process")
            self.language.load(times="times" in needs)
            if "jsonschema" in needs:
                validator("")

    def of(self, route: Route, column: int | None) -> Signature | None:
        if route.schema is None and column not in self._learned:
            return None
        return self._made_for(route, column)

    def of_draft(self, draft: Draft) -> Signature | None:
        """A lesson may bring arguments to a route that had none."""
        if draft.marks or draft.implied or draft.earlier:
            return self._made_for(draft.route, draft.column)
        return self.of(draft.route, draft.column)

    def _made_for(self, route: Route, column: int | None) -> Signature:
        made = self._made.get((route.id, column))
        if made is None or (made.declared is not route.schema and made.declared != route.schema):
            learned = {} if column is None else self._learned.get(column, {})
            made = self._made[route.id, column] = Signature(route, learned, self.language)
        return made


def signatures_of(weights: Arrays) -> Signatures:
    """The stages of one fit share them."""
    learned = weights[LEARNED].tobytes() if LEARNED in weights else b"{}"
    return _IN_USE.get(learned) or _IN_USE.setdefault(learned, Signatures(json.loads(learned)))
