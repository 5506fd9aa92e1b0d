"""Adopted skills and applications, described as MCP tools."""

import re
import sqlite3
from collections.abc import Iterator
from typing import Any, NamedTuple

from godel.corpus.skill_schemas import episodes_of, schema_of, skill_schema
from godel.programs.needs import tools_needed
from godel.sandbox.program import Program
from godel.texts import fingerprint

_LONGEST_NAME = 48  # Models take 64 characters, and clients add a prefix.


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
    if program.contract is None:
        description = program.description or program.name
        for episode in episodes_of(db, program.episodes[:1]):
            steps = ", then ".join(dict.fromkeys(call.tool for call in episode.calls))
            description = f'For requests like "{episode.request[:200]}". Calls {steps}.'
        definition = _definition(f"skill_{program.name}", description, skill_schema(db, program))
        yield ProgramTool(definition | {"annotations": {"readOnlyHint": not program.grants}}, program, "run")
        return
    for command in program.contract.commands:
        schema = schema_of(program, command, [c.arguments for c in program.contract.examples if c.command == command])
        description = f"The command {command} of {program.name}: {program.description}"
        yield ProgramTool(_definition(f"app_{program.name}-{command}", description, schema), program, command)


def _definition(name: str, description: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"name": _tool_name(name), "description": description, "inputSchema": schema}


def _tool_name(name: str) -> str:
    """It never holds two underscores together, so it is never the name of a server's tool."""
    plain = re.sub(r"[^A-Za-z0-9-]+", "_", name)
    if plain == name and len(name) <= _LONGEST_NAME:
        return name
    return f"{plain[: _LONGEST_NAME - 9]}-{fingerprint(name)[:8]}"
