"""Inferring each route's schema from its examples."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from godel.arrays import Arrays
from godel.parts.dataset import Rows
from godel.parts.inference.likeness import likenesses
from godel.parts.inference.sightings import Seen, annotated_rows, may_be_chosen, seen_in
from godel.parts.inference.types import inferred
from godel.parts.part import RELEASE, Part
from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.parsers.languages import Language
from godel.runtime.arguments.schemas.signatures import LEARNED, Signature, word_number
from godel.runtime.arguments.words import words_of
from godel.runtime.route import Route

_LEAST_TO_REQUIRE = 3
_ENOUGH_ANSWERS = 30


class Arguments(Part):
    """It applies to every corpus, since a schema may be declared after the fit."""

    kind = "arguments"

    @property
    def steady(self) -> str:
        return RELEASE

    def fit(self, rows: Rows) -> Arrays:
        declared = {column: route for column, route in enumerate(rows.declared.routes) if route and route.schema}
        if not declared and not any(rows.annotations):
            return {}
        language, routes = rows.language, {}
        for column, annotations in annotated_rows(rows).items():
            examples = [(rows.texts[row], annotation) for row, annotation in annotations.items()]
            if column in declared or any(one.marks or one.arguments for one in annotations.values()):
                routes[column] = learned_of(examples, route_at(rows, column), language)
                signature = Signature(route_at(rows, column), routes[column], language)
                for name, likeness in likenesses(examples, signature, rows.declared.known):
                    routes[column]["arguments"][name] |= likeness
        signatures = (Signature(route_at(rows, at), routes.get(at, {}), language) for at in {*routes, *declared})
        needs = sorted({need for signature in signatures for need in signature.needs()})
        learned = {"language": language.code, "routes": routes, "needs": needs}
        return {LEARNED: np.frombuffer(json.dumps(learned).encode(), dtype=np.uint8)}


def route_at(rows: Rows, column: int) -> Route:
    return (rows.declared.routes[column] if rows.declared.routes else None) or Route(0, "", "", False)


def learned_of(examples: Sequence[tuple[str, Annotation]], route: Route, language: Language) -> dict[str, Any]:
    """What `Signature` goes by."""
    seen = seen_in(examples)
    found = {name: inferred(name, one, language) for name, one in seen.items()}
    requests = [one for _, one in examples if not one.asked]
    having = Counter(name for one in requests for name in _names(one))
    required = [name for name in seen if having[name] == len(requests) >= _LEAST_TO_REQUIRE]
    schema = {"type": "object", "properties": {name: own for name, (own, _) in found.items()}}
    learned = {
        "schema": schema | ({"required": required} if required else {}),
        "arguments": {name: rest for name, (_, rest) in found.items()},
        "frame": _frame(examples),
        "knows_answers": len(examples) - len(requests) >= _ENOUGH_ANSWERS,
    }
    return learned | {"unspoken": _unspoken(seen, len(examples), Signature(route, learned, language))}


def _names(annotation: Annotation) -> set[str]:
    return {mark.name for mark in annotation.marks} | {
        name for name, one in annotation.implied.items() if one is not None
    }


def _unspoken(seen: Mapping[str, Seen], examples: int, signature: Signature) -> list[str]:
    return [
        name
        for name, one in seen.items()
        if 2 * len(one.implied) > examples and not may_be_chosen(one, signature.parameter(name))
    ]


def _frame(examples: Sequence[tuple[str, Annotation]]) -> list[int]:
    """The words that stand outside the marks more often than inside."""
    balance = Counter[str]()
    for text, annotation in examples:
        keys, starts, _ = words_of(text)
        for key, at in zip(keys, starts, strict=True):
            balance[key] += -1 if any(mark.start <= at < mark.end for mark in annotation.marks) else 1
    return sorted(word_number(key) for key, lead in balance.items() if lead > 0 and not key.isdecimal())
