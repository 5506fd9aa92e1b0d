"""The values that godel itself hands to servers and to the chat model. None of them may be stored."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from godel.errors import BadInput
from godel.masking import Secrets
from godel.settings import Settings, load_settings

_SECRET_NAME = re.compile(r"key|token|secret|pass|auth|credential|cookie|(?:^|_)(?:pat|pw)$", re.IGNORECASE)
_SETTING_NAME = re.compile(
    r"(?:tz|lang|locale|region|zone|model|level|mode|env|host|user|name|email|dir|path|file|type|method)$",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(r"\$\{|\w+://|(?:true|false|none)$", re.IGNORECASE)
# A key in base 64 may begin with a slash too.
_PATH = re.compile(r"(?!(?=.*\d)[A-Za-z0-9+/=]{32,}$)[~.]{0,2}/")
_PASSWORD_IN_ADDRESS = re.compile(r"://[^\s:/@]*:([^\s/@]+)@")
_SHORTEST_NAMED, _SHORTEST_UNNAMED = 4, 10


def secrets_of(home: Path, settings: Settings | None = None) -> Secrets:
    settings = settings or load_settings(home)
    return Secrets(secret for name, value in _handed_over(home, settings) for secret in _secrets_in(name, value))


def _handed_over(home: Path, settings: Settings) -> Iterator[tuple[str, str]]:
    if variable := settings.writer.api_key_variable:
        yield "key", os.environ.get(variable, "")
    if not settings.tools.servers:
        return
    from godel.tools.server_file import read_server_file, server_file

    with suppress(BadInput):  # Then no server is started either.
        for entry in read_server_file(server_file(home, settings.tools.servers)).entries.values():
            yield from entry.env.items()
            for before, argument in pairwise(("", *entry.args)):
                # --token VALUE, --token=VALUE, TOKEN=VALUE, and a bridge's "Authorization: Bearer VALUE".
                named = re.fullmatch(r"([\w-]+)(?:=|: ?(?!//))(.+)", argument)
                name, value = named.groups() if named else (before * before.startswith("--"), argument)
                yield name if _SECRET_NAME.search(name) and not value.startswith("--") else "path", value


def _secrets_in(name: str, value: str) -> Iterator[str]:
    """A folder, an address or a setting such as `debug` is none, and to mask it would spoil every text that has it."""
    yield from (found for found in _PASSWORD_IN_ADDRESS.findall(value) if len(found) >= _SHORTEST_NAMED)
    shortest = _SHORTEST_NAMED if _SECRET_NAME.search(name) else _SHORTEST_UNNAMED
    value = re.sub(r"^(?:Bearer|Basic|Token) ", "", value.strip())
    if len(value) >= shortest and not (_PATH.match(value) or _SETTING_NAME.search(name) or _NO_VALUE.match(value)):
        yield value
