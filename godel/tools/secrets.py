"""The values that godel itself hands to servers and to the chat model. None of them may be stored."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from godel.errors import BadInput
from godel.masking import Secrets
from godel.secret_signs import is_named_secret, looks_random, secrets_in
from godel.settings import Settings, load_settings

_SECRET_NAME = re.compile(
    r"key|token|secret|pass|auth|credential|cookie|salt|(?:^|[_-])(?:pat|pwd?|pin|otp|cvv)(?:$|[_-])", re.IGNORECASE
)
_SETTING_NAME = re.compile(
    r"(?:tz|lang|locale|region|zone|model|level|mode|env|host|user|name|email|dir|path|file|type|method)$"
    r"|(?:^|[_-])(?:max|min|port|timeout|interval|ttl|limit|size|bytes|ms|seconds|version|encoding)(?:$|[_-])",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(r"\$\{|(?:true|false|none)$", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w+:-]+://")
_BASE_64 = re.compile(r"(?=.*[A-Z])(?=.*[a-z])[\w+/=-]{16,}", re.ASCII)
_SHORTEST_NAMED, _SHORTEST_WITH_A_DIGIT, _SHORTEST_UNNAMED, _SHORTEST_IN_AN_ADDRESS = 4, 6, 10, 12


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
    value, is_named = re.sub(r"^(?:Bearer|Basic|Token) ", "", value.strip()), bool(_SECRET_NAME.search(name))
    inside = [value[start:end] for start, end in secrets_in(value)]
    yield from (form for one in inside for form in (one, unquote(one)) if len(form) >= _SHORTEST_NAMED)
    if _ADDRESS.match(value):
        yield from _credentials_of_address(name, value)
    elif _NO_VALUE.match(value) or _is_path(value, is_named and not _SETTING_NAME.search(name)):
        return
    elif _SETTING_NAME.search(name):
        yield from [value] if is_named and looks_random(value) and "." not in value else []
    elif len(value) >= (
        _SHORTEST_NAMED if is_named else _SHORTEST_WITH_A_DIGIT if re.search(r"\d", value) else _SHORTEST_UNNAMED
    ):
        yield value


def _credentials_of_address(name: str, address: str) -> Iterator[str]:
    """Whoever has a webhook's address can use it. Of any other, the parts that are no words."""
    if "hook" in f"{name} {address}".lower() or is_named_secret(name, address):
        yield address
    without_host = re.sub(r"^[^/]*//([^/@]*@)?[^/?#]*", r"\1", address)
    for key, part in re.findall(r"(?:([\w-]+)=)?([^/?&#@:;]+)", without_host):
        is_random = len(part) >= _SHORTEST_IN_AN_ADDRESS and (looks_random(part) or _BASE_64.fullmatch(part))
        if is_random or (len(part) >= _SHORTEST_NAMED and key.lower().endswith(("key", "token", "secret", "auth"))):
            yield from (part, unquote(part))


def _is_path(value: str, is_named: bool) -> bool:
    """A password or a key in base 64 may begin with a slash too, but not with a folder of this machine."""
    if not value.startswith("/"):
        return value.startswith(("~/", "./", "../"))
    top = value.split("/")[1]
    is_file = re.search(r"./.*\.[a-z]{2,5}$", value)
    return bool(is_file or Path("/", top) in Path("/").iterdir()) or not (is_named or _BASE_64.fullmatch(value))
