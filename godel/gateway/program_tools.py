"""Adopted skills and applications, described as MCP tools."""

import ast
import re
import sqlite3
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import JsonValue

from godel.errors import BadInput
from godel.programs.needs import tools_needed
from godel.sandbox.program import Program
from godel.store.tables.episodes import find_episode
from godel.texts import fingerprint

_LONGEST_NAME = 48  # Models take 64 characters, and clients add a prefix.
_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


class ProgramTool(NamedTuple):
    definition: dict[str, Any]
    program: Program
    command: str

    @property
    def needs(self) -> frozenset[str]:
        return tools_needed(self.program, self.command)


def program_tools(db: sqlite3.Connection, programs: list[Program]) -> dict[str, ProgramTool]:
    """One for a skill, and one for each command of an application. Those that people chose come first."""
    ordered = sorted(programs, key=lambda p: (p.author == "godel", p.kind, -len(p.episodes), p.name))
    return {tool.definition["name"]: tool for program in ordered for tool in _tools(db, program)}


def _tools(db: sqlite3.Connection, program: Program) -> Iterator[ProgramTool]:
    with warnings.catch_warnings(action="ignore"):
        functions = {node.name: node for node in ast.parse(program.source).body if isinstance(node, ast.FunctionDef)}
    if program.contract is None:
        description, example = program.description or program.name, program.arguments
        with suppress(BadInput):  # The episode may have been erased.
            if program.episodes:
                episode = find_episode(db, program.episodes[0])
                steps = ", then ".join(dict.fromkeys(call.tool for call in episode.calls))
                description = f'For requests like "{episode.request[:200]}". Calls {steps}.'
                example = {name: episode.calls[at].arguments[key] for name, (at, key) in program.parameters.items()}
        definition = _definition(f"skill_{program.name}", description, functions.get("run"), example)
        yield ProgramTool(definition | {"annotations": {"readOnlyHint": not program.grants}}, program, "run")
        return
    for command in program.contract.commands:
        calls = [call for call in program.contract.examples if call.command == command]
        example = {name: value for call in calls for name, value in call.arguments.items()}
        description = f"The command {command} of {program.name}: {program.description}"
        definition = _definition(f"app_{program.name}-{command}", description, functions.get(command), example)
        yield ProgramTool(definition, program, command)


def _definition(
    name: str, description: str, function: ast.FunctionDef | None, example: Mapping[str, JsonValue]
) -> dict[str, Any]:
    """The function gives the parameters, and an example their types."""
    names, required = list(example), []
    if function:
        given = function.args
        names = [parameter.arg for parameter in (*given.args, *given.kwonlyargs)]
        required = [parameter.arg for parameter in given.args[: len(given.args) - len(given.defaults)]]
        required += [p.arg for p, default in zip(given.kwonlyargs, given.kw_defaults, strict=True) if default is None]
    properties = {name: _schema(example.get(name)) for name in names}
    schema = {"type": "object", "properties": properties, "required": required}
    return {"name": _tool_name(name), "description": description, "inputSchema": schema}


def _schema(value: JsonValue) -> dict[str, Any]:
    if value is None:
        return {}
    # Some models' interfaces refuse an array without `items`.
    return {"type": _TYPES[type(value)]} | ({"items": {}} if isinstance(value, list) else {})


def _tool_name(name: str) -> str:
    """It never holds two underscores together, so it is never the name of a server's tool."""
    plain = re.sub(r"[^A-Za-z0-9-]+", "_", name)
    if plain == name and len(name) <= _LONGEST_NAME:
        return name
    return f"{plain[: _LONGEST_NAME - 9]}-{fingerprint(name)[:8]}"
