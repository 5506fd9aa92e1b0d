"""A program's parameters, as a schema and as an episode gives their values."""

import ast
import sqlite3
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic import JsonValue

from godel.errors import BadInput
from godel.sandbox.program import Program
from godel.store.tables.episodes import Episode, find_episode

_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


def schema_of(program: Program, command: str, examples: Sequence[Mapping[str, JsonValue]]) -> dict[str, Any]:
    """The function gives the parameters, and the examples their types."""
    with warnings.catch_warnings(action="ignore"):
        functions = {node.name: node for node in ast.parse(program.source).body if isinstance(node, ast.FunctionDef)}
    names, required = list(dict.fromkeys(name for example in examples for name in example)), []
    if function := functions.get(command):
        given = function.args
        names = [parameter.arg for parameter in (*given.args, *given.kwonlyargs)]
        required = [parameter.arg for parameter in given.args[: len(given.args) - len(given.defaults)]]
        required += [p.arg for p, default in zip(given.kwonlyargs, given.kw_defaults, strict=True) if default is None]
    properties = {name: _schema([example.get(name) for example in examples]) for name in names}
    return {"type": "object", "properties": properties, "required": required}


def skill_schema(db: sqlite3.Connection, skill: Program) -> dict[str, Any]:
    examples = [parameters_in(episode, skill) for episode in episodes_of(db, skill.episodes)]
    return schema_of(skill, "run", [skill.arguments, *examples])


def episodes_of(db: sqlite3.Connection, ids: Iterable[int]) -> Iterator[Episode]:
    """Those that were not erased."""
    for id in ids:
        with suppress(BadInput):
            yield find_episode(db, id)


def parameters_in(episode: Episode, skill: Program) -> dict[str, JsonValue]:
    calls = dict(enumerate(call.arguments for call in episode.calls))
    return {name: calls[at][key] for name, (at, key) in skill.parameters.items() if key in calls.get(at, {})}


def _schema(values: Sequence[JsonValue]) -> dict[str, Any]:
    if len(types := {_TYPES[type(value)] for value in values if value is not None}) != 1:
        return {}
    # Some models' interfaces refuse an array without `items`.
    return {"type": min(types)} | ({"items": {}} if "array" in types else {})
