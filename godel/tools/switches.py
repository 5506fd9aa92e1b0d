"""What a servers' file switches off, in the spellings of many clients. What is not understood keeps a server off."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

# Keys are compared in lower case, without marks, and after their parents: `toolFilter.deny` is toolfilterdeny.
_ON = "included?|allow(?:ed|list)?|enabled?|whitelist"
_OFF = "excluded?|disallow(?:ed)?|disabled?|deny(?:list)?|denied|block(?:ed|list)?|blacklist"
_WORD = f"(?P<off>{_OFF})|{_ON}"
_OF_TOOLS = re.compile(
    rf"(?=.*(?:tool|permissions))(?:tools?(?:filters?)?|permissions)?(?:{_WORD})?(?:tools|toolnames)?"
)
_OF_SERVERS = re.compile(rf"(?=.*(?:mcp|servers))(?:mcp)?(?:{_WORD})(?:mcp(?:json)?)?(?:servers)?")
_OF_THIS_SERVER = re.compile(r"(?:is)?(?:(?P<off>disabled?)|enabled?|active)")
_LIKE_A_FILTER = re.compile(f"{_ON}|{_OFF}|tool|filter|permi|restrict|only|hid(?:e|den)|ignore|forbid|reject|except")
# A client's settings hold much that is not about its servers.
_LIKE_A_FILE_WIDE_FILTER = re.compile(f"(?=.*(?:tool|mcp|servers)).*(?:{_ON}|{_OFF}|filter)")
# These spare a prompt, or set a time, and switch nothing off.
_HARMLESS = re.compile(
    r"(?:autoapproved?|autoaccept|alwaysallow(?:ed)?)(?:tools)?|tool(?:call)?timeout(?:ms|sec)?|permissionsallow"
    r"|defaulttoolsapprovalmode|supportsparalleltoolcalls"
)
_HARMLESS_FILE_WIDE = re.compile(r"toolsallowed|enabledmcpjsonservers|(?:toolssettings|projects).*")
_DATA = ("env", "headers", "mcpServers", "servers")
_DEEPEST_KEY = 8


class KeptOff(Exception):
    """Why a server is not used, and how to mend that."""


class _List(NamedTuple):
    key: str
    patterns: tuple[str, ...]
    denies: bool
    is_file_wide: bool
    """Then it may name other servers' tools too, and the client's own."""


class ToolFilter(NamedTuple):
    server: str
    lists: tuple[_List, ...] = ()

    def allows(self, tool: str) -> bool:
        return all(any(self._names(one, p, tool) for p in one.patterns) != one.denies for one in self.lists)

    def fault(self, tools: Collection[str]) -> str | None:
        """A name that matches nothing may be a slip, or a tool's old name, and would let that tool through."""
        for one in self.lists:
            if one.is_file_wide and not one.denies and not any(map(self._replace(lists=(one,)).allows, tools)):
                return f"{one.key}, beside the servers, names none of its tools; add some, or disable the server"
            for pattern in one.patterns:
                own_part = _after_the_server(pattern, self.server)
                is_ours = not one.is_file_wide or (own_part and self.server in pattern)
                if is_ours and not any(self._names(one, pattern, tool) for tool in tools):
                    similar = difflib.get_close_matches(own_part or pattern, tools, 1)
                    fix = f"did you mean {similar[0]}?" if similar else "mend it or take it out"
                    return f"{pattern[:80]!r} in {one.key} matches none of its tools; {fix}"
        return None

    def _names(self, one: _List, pattern: str, tool: str) -> bool:
        readings = [pattern, _after_the_server(pattern, self.server)]
        # To allow `git_*` on the server git is not to allow all of its tools.
        if one.denies or "*" not in pattern:
            readings += [pattern.removeprefix(self.server + mark) for mark in "_-."]
        return any(reading and (reading == tool or fnmatchcase(tool, reading)) for reading in readings)


def is_disabled(server: str, fields: Mapping[str, Any], file: Mapping[str, Any]) -> bool:
    for _, plain, value in _settings(fields):
        if (found := _OF_THIS_SERVER.fullmatch(plain)) and _truth(value) == bool(found["off"]):
            return True
    for key, plain, value in _settings(file):
        if (found := _OF_SERVERS.fullmatch(plain)) and not _HARMLESS_FILE_WIDE.fullmatch(plain):
            if isinstance(value, list):
                value = [one.get("serverName", one) if isinstance(one, dict) else one for one in value]
            if _truth(value) is None:
                is_named = any(fnmatchcase(server, pattern) for pattern in _patterns(key, value))
            else:
                is_named = bool(_truth(value))
            if is_named == bool(found["off"]):
                return True
    return False


def tool_filter(server: str, fields: Mapping[str, Any], file: Mapping[str, Any]) -> ToolFilter:
    """From the server's own entry, and from the file around it."""
    lists = []
    for settings, is_file_wide in ((fields, False), (file, True)):
        for key, plain, value in _settings(settings):
            if _is_about_something_else(plain, value, is_file_wide):
                continue
            if found := _OF_TOOLS.fullmatch(plain):
                lists.append(_List(key, _patterns(key, value), bool(found["off"]), is_file_wide))
            elif key.startswith("tools.") and value is False:
                lists.append(_List("tools", (key.removeprefix("tools."),), True, is_file_wide))
            elif _is_like_a_filter(plain, value, is_file_wide):
                raise KeptOff(
                    f"{key[:80]} looks like a filter that godel does not know; "
                    "write it as includeTools, excludeTools or disabled, or take it out"
                )
    return ToolFilter(server, tuple(lists))


def _is_about_something_else(plain: str, value: object, is_file_wide: bool) -> bool:
    if _HARMLESS.fullmatch(plain) or (plain == "sandboxenabled" and value is False):
        return True
    if is_file_wide:
        return bool(_HARMLESS_FILE_WIDE.fullmatch(plain) or _OF_SERVERS.fullmatch(plain))
    return bool(_OF_THIS_SERVER.fullmatch(plain)) and _truth(value) is not None


def _is_like_a_filter(plain: str, value: object, is_file_wide: bool) -> bool:
    if is_file_wide:
        return isinstance(value, list) and bool(value and _LIKE_A_FILE_WIDE_FILTER.match(plain))
    return bool(
        _LIKE_A_FILTER.search(plain) or difflib.get_close_matches(plain, ("disabled", "enabled", "active"), 1, 0.8)
    )


def _settings(fields: Mapping[str, Any], parents: tuple[str, ...] = ()) -> Iterator[tuple[str, str, Any]]:
    """Each one's key as it is written and as it is compared, and its value."""
    for name, value in fields.items():
        if not isinstance(value, dict) or len(parents) == _DEEPEST_KEY:
            if value is not None:
                key = ".".join((*parents, name))
                yield key, re.sub(r"[\W_]", "", key.lower()), value
        elif name not in _DATA:
            yield from _settings(value, (*parents, name))


def _truth(value: object) -> bool | None:
    return {"true": True, "1": True, "false": False, "0": False}.get(str(value).lower())


def _patterns(key: str, value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        return tuple(filter(None, map(str.strip, value.split(","))))
    if not isinstance(value, list) or not all(isinstance(one, str) for one in value):
        raise KeptOff(f'{key[:80]} is not a list of names; write it as ["one", "other_*"]')
    return tuple(value)


def _after_the_server(pattern: str, server: str) -> str | None:
    """The tool's part of `notes__read`, `mcp__notes__read`, `mcp_notes_read`, `@notes/read` or `@notes`."""
    if pattern.startswith(prefix := f"mcp_{server}_"):
        return pattern.removeprefix(prefix)
    bare = pattern.removeprefix("mcp__").removeprefix("@")
    for mark in ("__", "/", ":"):
        first, found, rest = bare.partition(mark)
        if found and fnmatchcase(server, first):
            return rest
    return "*" if bare != pattern and fnmatchcase(server, bare) else None
