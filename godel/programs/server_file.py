"""The standard `mcpServers` file, as desktop agents and editors keep it."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from pydantic import ConfigDict, ValidationError

from godel.corpus.readers.rows import read_text
from godel.errors import BadInput, first_problem
from godel.messages import Message

SEPARATOR = "__"

_GATEWAY = re.compile(r"(?:^|[\s/])godel\s+(?:--home\b.*\s)?mcp(?:\s|$)")
_EXAMPLE = '{"mcpServers": {"NAME": {"command": "...", "args": []}}}'


class Entry(Message):
    # Each client adds keys of its own.
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    cwd: str = ""
    disabled: bool = False


class ServerFile(NamedTuple):
    entries: dict[str, Entry]
    """Each `cwd` is absolute, so that a server starts in the same folder by day and by night."""
    left_out: dict[str, str]
    """Why each of the others is not started."""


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
        if entry.disabled:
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
            found.entries[name] = entry.but(cwd=str(path.absolute().parent / entry.cwd))
    return found


def _entry(fields: object, place: str) -> Entry:
    try:
        if isinstance(fields, dict):
            return Entry.model_validate({key: value for key, value in fields.items() if value is not None})
    except ValidationError as error:
        if error.errors()[0]["loc"][0] == "env":  # Its values may be secrets, and are not shown.
            raise BadInput(f"{place}: env must be an object of strings") from None
        raise BadInput(f"{place}: {first_problem(error)}") from None
    raise BadInput(f"{place} must be an object with a command")
