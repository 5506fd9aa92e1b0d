"""The file of MCP servers, as desktop agents and editors keep it."""

import io
import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict, Field, ValidationError

from godel.errors import BadInput, first_problem
from godel.formats.json_file import without_repeats
from godel.formats.rows import read_text
from godel.message import Message
from godel.tools.switches import KeptOff, ToolFilter, is_disabled, tool_filter

SEPARATOR = "__"

_GATEWAY = re.compile(r"(?:^|[\s/])godel\s+(?:--home\b.*\s)?mcp(?:\s|$)")
_VARIABLE = re.compile(r"\$\{(?:env:)?(?P<name>\w+|/)(?::-(?P<default>[^}]*))?\}")
_EDITORS_OWN = re.compile(r"\$\{(?:input|command|config|workspaceFolder):[^-}][^}]*\}")
_EXAMPLE = '{"mcpServers": {"NAME": {"command": "...", "args": []}}}'
_LONGEST_WITH_COMMENTS = 100_000  # That reader is slow.


class Entry(Message):
    # Each client adds keys of its own.
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    env_file: str = Field("", alias="envFile")
    cwd: str = ""

    @property
    def texts(self) -> tuple[str, ...]:
        return self.command, *self.args, *self.env.values(), self.env_file, self.cwd

    def unset_variables(self) -> list[str]:
        return sorted({found["name"] for text in self.texts for found in _VARIABLE.finditer(text)})


class ServerFile(NamedTuple):
    entries: dict[str, Entry]
    """Each `cwd` is absolute, so that a server starts in the same folder by day and by night."""
    filters: dict[str, ToolFilter]
    left_out: dict[str, str]
    """Why each of the others is not started."""
    to_mend: set[str]
    """Those of them that the user meant to run."""

    def why_not(self, name: str) -> str | None:
        """Why the file rules out the tool of this full name."""
        server, _, tool = name.partition(SEPARATOR)
        if server in self.left_out:
            return f"server {server} is not started: {self.left_out[server]}"
        if server not in self.entries or not tool:
            return (
                f"there is no tool {name[:80]!r}; a server's is named SERVER{SEPARATOR}TOOL, a function in godel.toml"
            )
        if not self.filters[server].allows(tool):
            return f"the servers' file switches off {tool[:80]!r} of server {server}"
        return None


NO_SERVERS = ServerFile({}, {}, {}, set())


def server_file(home: Path, setting: str) -> Path:
    return home / Path(setting).expanduser()


def stamp_of(path: Path) -> tuple[int, ...]:
    """It changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns


def read_server_file(path: Path) -> ServerFile:
    document, found = _document(path), ServerFile({}, {}, {}, set())
    servers = _servers_in(document, path)
    for name, fields in servers.items():
        entry = _entry(fields, f"{path}: server {name!r}")
        try:
            if is_disabled(name, fields, document, servers):
                found.left_out[name] = "it is disabled"
            elif _GATEWAY.search(" ".join([entry.command, *entry.args])):
                found.left_out[name] = "it is `godel mcp`, which would start itself without end"
            elif not entry.command and any(key.lower().endswith("url") for key in fields):
                raise KeptOff("it has a url, and godel only starts commands; give it one, such as a stdio bridge")
            elif not entry.command:
                raise BadInput(f"{path}: server {name!r} has no command; give it one, or set disabled")
            # So the first separator always ends the server's name, and no tool can take the name of another server's.
            elif not name or not name.isprintable() or SEPARATOR in f"{name}_":
                raise BadInput(
                    f"{path}: rename server {name!r}; a name is printable, holds no __ and does not end in _"
                )
            else:
                found.filters[name] = tool_filter(name, fields, document, servers)
                found.entries[name] = _resolved(entry, path.absolute().parent)
        except KeptOff as reason:
            found.left_out[name] = str(reason)
            found.to_mend.add(name)
    return found


def _document(path: Path) -> Any:
    text = read_text(path)
    try:
        try:
            return json.loads(text, object_pairs_hook=without_repeats)
        except json.JSONDecodeError as error:
            if len(text) > _LONGEST_WITH_COMMENTS:
                raise ValueError(
                    f"{error}; past {_LONGEST_WITH_COMMENTS:,} characters it may have no comments"
                ) from None
            import json5

            return json5.loads(text, object_pairs_hook=lambda pairs: without_repeats(list(pairs)))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        cause = str(error).replace("<string>:", "line ")
        raise BadInput(f"{path} is not valid JSON ({cause}); it should look like {_EXAMPLE}") from None


def _servers_in(document: Any, path: Path) -> dict[str, Any]:
    """VS Code calls them `servers`, and in its settings has them under `mcp`."""
    places = [document, document.get("mcp")] if isinstance(document, dict) else []
    groups = [place.get(key) for place in places if isinstance(place, dict) for key in ("mcpServers", "servers")]
    if not (groups := [group for group in groups if isinstance(group, dict)]):
        raise BadInput(f"{path} has no mcpServers or servers object; it should look like {_EXAMPLE}")
    try:
        return without_repeats([pair for group in groups if group for pair in group.items()])
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _resolved(entry: Entry, folder: Path) -> Entry:
    if asked := next(filter(None, map(_EDITORS_OWN.search, entry.texts)), None):
        raise KeptOff(
            f"only the editor can fill in {asked[0][:80]}; write ${{env:NAME}} there, "
            "and set NAME in your client's entry for godel"
        )
    project = folder.parent if folder.name in (".vscode", ".cursor", ".roo", ".gemini", ".github") else folder
    known = {"workspaceFolder": project, "workspaceRoot": project, "workspaceFolderBasename": project.name}
    known |= {"userHome": Path.home(), "pathSeparator": os.sep, "/": os.sep}
    start = project if folder.name == ".vscode" else folder

    def value(found: re.Match[str]) -> str:
        """An unset variable stays as it is written. Left empty, `${DATA}/` would name the root folder."""
        given = known.get(found["name"]) or os.environ.get(found["name"])
        return str(given or (found[0] if found["default"] is None else found["default"]))

    def expanded(text: str) -> str:
        return _VARIABLE.sub(value, re.sub(r"^~(?=/|$)", "${userHome}", text))

    from_file = _variables_in(start / expanded(entry.env_file)) if entry.env_file else {}
    return entry.but(
        command=expanded(entry.command),
        args=tuple(map(expanded, entry.args)),
        env=from_file | {key: expanded(text) for key, text in entry.env.items()},
        env_file="",
        cwd=str(start / expanded(entry.cwd)),
    )


def _variables_in(file: Path) -> dict[str, str]:
    from dotenv import dotenv_values

    try:
        found = dotenv_values(stream=io.StringIO(read_text(file)), interpolate=False)
    except BadInput as error:
        raise KeptOff(f"its envFile {error}") from None
    return {name: value for name, value in found.items() if value is not None}


def _entry(fields: object, place: str) -> Entry:
    try:
        if isinstance(fields, dict):
            if isinstance(fields.get("env"), dict):  # VS Code writes null for a variable that is not to be set.
                fields = fields | {"env": {name: value for name, value in fields["env"].items() if value is not None}}
            return Entry.model_validate({key: value for key, value in fields.items() if value is not None})
    except ValidationError as error:
        if error.errors()[0]["loc"][0] == "env":  # Its values may be secrets, and are not shown.
            raise BadInput(f"{place}: env must be an object of strings") from None
        raise BadInput(f"{place}: {first_problem(error)}") from None
    raise BadInput(f"{place} must be an object with a command")
