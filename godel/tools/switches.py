"""What a servers' file switches off, in the spellings of many clients. What is not understood keeps a server off."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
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
_STOPPED = "disabled?|off|inactive|deactivated|paused|stopped|suspended|skip(?:ped)?"
_OF_THIS_SERVER = re.compile(rf"(?:is)?(?:(?P<off>{_STOPPED})|enabled?|on|active|running|connected|ready)")
_STATE = ("status", "state")
_LIKE_A_FILTER = re.compile(f"{_ON}|{_OFF}|tool|filter|permi|restrict|only|hid(?:e|den)|ignore|forbid|reject|except")
# A client's settings hold much that is not about its servers.
_LIKE_A_FILE_WIDE_FILTER = re.compile(f"(?=.*(?:tool|mcp|servers)).*(?:{_ON}|{_OFF}|filter)")
# These spare a prompt, or set a time, and switch nothing off.
_HARMLESS = re.compile(
    r"(?:auto(?:approved?|accept)|alwaysallow).*|tool(?:call)?timeout(?:ms|sec)?|permissionsallow"
    r"|defaulttoolsapprovalmode|supportsparalleltoolcalls"
)
_HARMLESS_FILE_WIDE = re.compile(r"toolsallowed|enabledmcpjsonservers|permissionsask|(?:toolssettings|projects).*")
# These start or describe something, so they may hold the name of a tool or a server.
_DESCRIPTIVE = re.compile(
    r"command|args|cwd|env(?:file|vars)|type|transport(?:type)?|id|(?:display)?name|title|description|comment|tags"
    r"|keywords|category|icon|source|version|url|timeout|trust|inputs|(?:ui)?theme|(?:hooks|dev).*"
)
_IN_CURSORS_FORM = re.compile(r"^mcp\((.+)\)$", re.IGNORECASE)
_BEFORE_THE_SERVER = re.compile("^(?:mcp__|@)", re.IGNORECASE)
_DATA = ("env", "headers", "mcpServers", "servers")
_DEEPEST_KEY = 8
_LIKE_A_SERVER, _LIKE_A_TOOL = 0.8, 0.85  # Tools that differ are more often named alike.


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
    unknown: tuple[_List, ...] = ()
    """The names under each key that godel does not know."""
    other_servers: frozenset[str] = frozenset()

    def allows(self, tool: str) -> bool:
        return all(any(self._names(one, p, tool) for p in one.patterns) != one.denies for one in self.lists)

    def fault(self, tools: Collection[str]) -> str | None:
        """A name that matches nothing may be a slip, or a tool's old name, and would let that tool through."""
        for one in self.lists:
            if one.is_file_wide and not one.denies and not any(map(self._replace(lists=(one,)).allows, tools)):
                return f"{one.key}, beside the servers, names none of its tools; add some, or disable the server"
            for pattern in one.patterns:
                if not any(self._names(one, pattern, tool) for tool in tools) and self._is_ours(one, pattern, tools):
                    similar = difflib.get_close_matches(_after_the_server(pattern, self.server) or pattern, tools, 1)
                    prefix = f"{self.server}__" if one.is_file_wide else ""
                    fix = f"did you mean {prefix}{similar[0]}?" if similar else "mend it or take it out"
                    return f"{pattern[:80]!r} in {one.key} matches none of its tools; {fix}"
        for one in self.unknown:
            if any(self._names(one, pattern, tool) for pattern in one.patterns for tool in tools):
                return _not_known(one.key)
        return None

    def _names(self, one: _List, pattern: str, tool: str) -> bool:
        server = self.server
        if one.denies:  # Then the widest reading is the safe one.
            pattern, server, tool = (name.casefold() for name in (_without_arguments(pattern), server, tool))
        readings = [pattern, _after_the_server(pattern, server)]
        # To allow `git_*` on the server git is not to allow all of its tools.
        if one.denies or "*" not in pattern:
            readings += [pattern.removeprefix(server + mark) for mark in "_-."]
        return any(reading and (reading == tool or fnmatchcase(tool, reading)) for reading in readings)

    def _is_ours(self, one: _List, pattern: str, tools: Collection[str]) -> bool:
        """Beside the servers, it is if it begins with this one or, to deny, with nearly its name or a tool's."""
        if not one.is_file_wide or (self.server in pattern and _after_the_server(pattern, self.server)):
            return True
        first, *rest = re.split("__|[/:.]", _BEFORE_THE_SERVER.sub("", _without_arguments(pattern)))
        if not one.denies or first in self.other_servers:
            return False
        if rest or first != _without_arguments(pattern):
            return _is_like(first, [self.server], _LIKE_A_SERVER)
        return _is_like(first, [*tools, *(self.server + tool for tool in tools)], _LIKE_A_TOOL)


def is_disabled(server: str, fields: Mapping[str, Any], file: Mapping[str, Any], servers: Collection[str]) -> bool:
    if any(_says_it_runs(plain, value) is False for _, plain, value in (*_settings(fields), *_settings(file))):
        return True
    slip = None
    for path, plain, value in _settings(file):
        if (found := _OF_SERVERS.fullmatch(plain)) and not _HARMLESS_FILE_WIDE.fullmatch(plain):
            key, denies = ".".join(path), bool(found["off"])
            if isinstance(value, list):
                value = [one.get("serverName", one) if isinstance(one, dict) else one for one in value]
            names = _patterns(key, value) if _truth(value) is None else ("*",) if _truth(value) else ()
            if any(fnmatchcase(*map(str.casefold if denies else str, (server, name))) for name in names) == denies:
                return True
            # A name that is like no server here is one from another of the client's files.
            for name in names:
                if denies and name not in servers and _is_like(name, [server], _LIKE_A_SERVER):
                    slip = f"{name[:80]!r} in {key[:80]} matches no server; did you mean {server}?"
    if slip:
        raise KeptOff(slip)
    return False


def tool_filter(
    server: str, fields: Mapping[str, Any], file: Mapping[str, Any], servers: Collection[str]
) -> ToolFilter:
    """From the server's own entry, and from the file around it."""
    lists, unknown, known_servers = [], [], set(map(str.casefold, servers))
    for settings, is_file_wide in ((fields, False), (file, True)):
        for path, plain, value in _settings(settings):
            key = ".".join(path)
            if _is_about_something_else(plain, value, is_file_wide):
                continue
            if found := _OF_TOOLS.fullmatch(plain):
                lists.append(_List(key, _patterns(key, value), bool(found["off"]), is_file_wide))
            elif key.startswith("tools.") and value is False:
                lists.append(_List("tools", (key.removeprefix("tools."),), True, is_file_wide))
            elif _is_like_a_filter(plain, value, is_file_wide):
                raise KeptOff(_not_known(key))
            elif not _DESCRIPTIVE.fullmatch(plain):
                names = _names_under(path, value, is_file_wide)
                # It may list those that are on, and so switch off the others.
                if is_file_wide and isinstance(value, list) and known_servers & set(map(str.casefold, names)):
                    raise KeptOff(_not_known(key))
                unknown.append(_List(key, names, True, is_file_wide))
    return ToolFilter(server, tuple(lists), tuple(unknown), frozenset(servers) - {server})


def _not_known(key: str) -> str:
    return (
        f"{key[:80]} looks like a filter that godel does not know; "
        "write it as includeTools, excludeTools or disabled, or take it out"
    )


def _names_under(path: tuple[str, ...], value: object, is_file_wide: bool) -> tuple[str, ...]:
    """A client's settings have sections such as `search`, and stars that stand for files."""
    is_a_switch = bool(re.fullmatch(f"true|false|{_OFF}|{_STOPPED}", str(value).lower()))
    names = list(path if not is_file_wide else path[-1:] if is_a_switch else ())
    waiting = [value]
    while waiting:
        match waiting.pop():
            case str(text):
                names += map(str.strip, text.split(","))
            case list(parts):
                waiting += parts
            case dict(parts):
                waiting += parts.values()
    return tuple(name for name in names if not is_file_wide or _plain(name))


def _is_about_something_else(plain: str, value: object, is_file_wide: bool) -> bool:
    if _HARMLESS.fullmatch(plain) or (plain == "sandboxenabled" and value is False):
        return True
    if is_file_wide:
        return bool(_HARMLESS_FILE_WIDE.fullmatch(plain) or _OF_SERVERS.fullmatch(plain))
    return _says_it_runs(plain, value) is not None


def _says_it_runs(plain: str, value: object) -> bool | None:
    if plain in _STATE:  # `"status": "disabled"` is `"disabled": true`.
        plain, value = _plain(str(value)), True
    found, truth = _OF_THIS_SERVER.fullmatch(plain), _truth(value)
    return truth != bool(found["off"]) if found and truth is not None else None


def _is_like_a_filter(plain: str, value: object, is_file_wide: bool) -> bool:
    if is_file_wide:
        return isinstance(value, list) and bool(value and _LIKE_A_FILE_WIDE_FILTER.match(plain))
    return bool(_LIKE_A_FILTER.search(plain) or _OF_THIS_SERVER.fullmatch(plain) or plain in _STATE) or (
        _is_like(plain, ("disabled", "enabled", "active"), 0.8)
        or (value == "disabled" and not _DESCRIPTIVE.fullmatch(plain))
    )


def _is_like(name: str, others: Iterable[str], likeness: float) -> bool:
    return bool(difflib.get_close_matches(_plain(name), list(map(_plain, others)), 1, likeness))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _settings(fields: Mapping[str, Any], parents: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str, Any]]:
    """Each one's keys as they are written and as they are compared, and its value."""
    for name, value in fields.items():
        if not isinstance(value, dict) or len(parents) == _DEEPEST_KEY:
            if value is not None:
                yield (*parents, name), _plain("".join((*parents, name))), value
        elif name not in _DATA:
            yield from _settings(value, (*parents, name))


def _truth(value: object) -> bool | None:
    return {"true": True, "1": True, "false": False, "0": False}.get(str(value).lower())


def _patterns(key: str, value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        value = list(filter(None, map(str.strip, value.split(","))))
    if not isinstance(value, list) or not all(isinstance(one, str) for one in value):
        raise KeptOff(f'{key[:80]} is not a list of names; write it as ["one", "other_*"]')
    return tuple(value)


def _without_arguments(pattern: str) -> str:
    """`Bash(git push)` is about the tool Bash, and not about the server git. `Mcp(git:push)` is about that."""
    return _IN_CURSORS_FORM.sub(r"mcp__\1", pattern).partition("(")[0] or pattern


def _after_the_server(pattern: str, server: str) -> str | None:
    """The tool's part of `notes__read`, `mcp__notes__read`, `mcp_notes_read`, `@notes/read` or `@notes`."""
    if pattern.startswith(prefix := f"mcp_{server}_"):
        return pattern.removeprefix(prefix)
    bare = _BEFORE_THE_SERVER.sub("", pattern)
    for mark in ("__", "/", ":"):
        first, found, rest = bare.partition(mark)
        if found and fnmatchcase(server, first):
            return rest
    return "*" if bare != pattern and fnmatchcase(server, bare) else None
