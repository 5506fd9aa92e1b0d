"""The standard `mcpServers` file, as desktop agents and editors keep it."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from pydantic import ConfigDict, Field, ValidationError

from godel.errors import BadInput, first_problem
from godel.formats.rows import read_text
from godel.message import Message

SEPARATOR = "__"

_GATEWAY = re.compile(r"(?:^|[\s/])godel\s+(?:--home\b.*\s)?mcp(?:\s|$)")
_VARIABLE = re.compile(r"\$\{(?:env:)?(?P<name>\w+)(?::-(?P<default>[^}]*))?\}")
_EXAMPLE = '{"mcpServers": {"NAME": {"command": "...", "args": []}}}'


class Entry(Message):
    # Each client adds keys of its own.
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    cwd: str = ""
    # Clients switch servers and tools off under different names.
    disabled: bool = False
    enabled: bool = True
    disabled_tools: tuple[str, ...] = Field((), alias="disabledTools")
    exclude_tools: tuple[str, ...] = Field((), alias="excludeTools")
    include_tools: tuple[str, ...] | None = Field(None, alias="includeTools")

    def allows(self, tool: str) -> bool:
        included = self.include_tools is None or tool in self.include_tools
        return included and tool not in (*self.disabled_tools, *self.exclude_tools)

    def unset_variables(self) -> list[str]:
        texts = (self.command, *self.args, *self.env.values(), self.cwd)
        return sorted({found["name"] for text in texts for found in _VARIABLE.finditer(text)})


class ServerFile(NamedTuple):
    entries: dict[str, Entry]
    """Each `cwd` is absolute, so that a server starts in the same folder by day and by night."""
    left_out: dict[str, str]
    """Why each of the others is not started."""


def server_file(home: Path, setting: str) -> Path:
    return home / Path(setting).expanduser()


def read_server_file(path: Path) -> ServerFile:
    try:
        document = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise BadInput(f"{path} is not valid JSON ({error}); it should look like {_EXAMPLE}") from None
    if not isinstance(document, dict) or not isinstance(document.get("mcpServers"), dict):
        raise BadInput(f"{path} has no mcpServers object; it should look like {_EXAMPLE}")
    found = ServerFile({}, {})
    for name, fields in document["mcpServers"].items():
        entry = _entry(fields, f"{path}: server {name!r}")
        if entry.disabled or not entry.enabled:
            found.left_out[name] = "it is disabled"
        elif not entry.command and any(key.lower().endswith("url") for key in fields):
            found.left_out[name] = "it has a url, and godel only starts commands; give it one, such as a stdio bridge"
        elif not entry.command:
            raise BadInput(f"{path}: server {name!r} has no command; give it one, or set disabled")
        elif _GATEWAY.search(" ".join([entry.command, *entry.args])):
            found.left_out[name] = "it is `godel mcp`, which would start itself without end"
        # So the first separator always ends the server's name, and no tool can take the name of another server's.
        elif not name or not name.isprintable() or SEPARATOR in f"{name}_":
            raise BadInput(f"{path}: rename server {name!r}; a name is printable, holds no __ and does not end in _")
        else:
            found.entries[name] = entry.but(
                command=_expanded(entry.command),
                args=tuple(map(_expanded, entry.args)),
                env={key: _expanded(value) for key, value in entry.env.items()},
                cwd=str(path.absolute().parent / _expanded(entry.cwd)),
            )
    return found


def _expanded(text: str) -> str:
    """An unset variable stays as it is written. Left empty, `${DATA}/` would name the root folder."""

    def value(found: re.Match[str]) -> str:
        return os.environ.get(found["name"]) or (found[0] if found["default"] is None else found["default"])

    return _VARIABLE.sub(value, text)


def _entry(fields: object, place: str) -> Entry:
    try:
        if isinstance(fields, dict):
            return Entry.model_validate({key: value for key, value in fields.items() if value is not None})
    except ValidationError as error:
        if error.errors()[0]["loc"][0] == "env":  # Its values may be secrets, and are not shown.
            raise BadInput(f"{place}: env must be an object of strings") from None
        raise BadInput(f"{place}: {first_problem(error)}") from None
    raise BadInput(f"{place} must be an object with a command")
