"""Keys, tokens and passwords, taken out of what is about to be stored."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Protocol

from godel.escapes import Span, in_any_spelling
from godel.secret_signs import is_named_secret, looks_random, may_name_one, secrets_in

MASK, FORGOTTEN = "[secret]", "(forgotten)"

_SHORTEST_INSIDE_A_WORD, _MOST_NAMES = 12, 6
_HOLDS_A_NAME = {"name", "key", "header", "field", "label", "variable"}
_HOLDS_A_VALUE = {"value", "values", "val", "data", "text", "content", "plaintext", "current", "new", "old"}
_DESCRIBES = re.compile(r"(?:id|name|user|login|type|url|uri|arn|path|version|address|model)s?$", re.IGNORECASE)


class Censor(Protocol):
    """Puts a mark in the place of what may not be kept."""

    def mask(self, text: str) -> str: ...

    def mask_json(self, value: Any) -> Any: ...


class Secrets:
    """What the detectors find, and some values that are known to be secret."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        patterns = [
            re.escape(value)
            if len(value) >= _SHORTEST_INSIDE_A_WORD
            else rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])"
            for value in sorted(set(known), key=len, reverse=True)
        ]
        # The mask is among them, or a password such as "secret" would be masked again and again.
        self._known = re.compile("|".join([*patterns, re.escape(MASK)])) if patterns else None

    def mask(self, text: str) -> str:
        # Most tools give their JSON as text. Only by `\u005c` could such texts nest hundreds deep.
        if text.lstrip().startswith(("{", "[")) and may_name_one(text) and "\\u005c" not in text.lower():
            with suppress(ValueError, RecursionError):
                if (masked := self.mask_json(value := json.loads(text))) != value:
                    text = json.dumps(masked, ensure_ascii="\\u" in text)
        return replaced(text, in_any_spelling(text, self._spans), MASK)

    def mask_json(self, value: Any, names: tuple[str, ...] = ()) -> Any:
        """What a value is called, by its field or by a neighbour, can show that it is a secret."""
        if isinstance(value, dict):
            given = [inner for key, inner in value.items() if key.lower() in _HOLDS_A_NAME and isinstance(inner, str)]
            names = (*given, *names)[:_MOST_NAMES]
            return {
                self.mask(key): self.mask_json(inner, (key, *names) if names and _holds(key, inner) else (key,))
                for key, inner in value.items()
            }
        if isinstance(value, list):
            return [self._mask_item(value, at, names) for at in range(len(value))]
        if isinstance(value, bool) or not isinstance(value, str | int):
            return value
        text = str(value)
        if any(is_named_secret(name, text) for name in names):
            return MASK
        return value if (masked := self.mask(text)) == text else masked

    def _mask_item(self, items: list[Any], at: int, names: tuple[str, ...]) -> Any:
        """A command's argument is named by the flag before it, and the second of a pair by the first."""
        item, before = items[at], items[at - 1] if at else None
        if isinstance(item, str) and isinstance(before, str) and not item.startswith("-"):
            is_flag = before.startswith("-")
            if is_flag and any(start > len(before) for start, _ in secrets_in(f"{before} {item}")):
                return MASK if MASK not in item else self.mask(item)
            if is_flag or (len(items) == 2 and looks_random(item)):
                names = (before, *names)
        return self.mask_json(item, names)

    def _spans(self, text: str) -> Iterator[Span]:
        if self._known:
            yield from (found.span() for found in self._known.finditer(text))
        for start, end in secrets_in(text):
            if MASK not in text[max(start - 1, 0) : end + 1]:
                yield start, end


def _holds(key: str, value: object) -> bool:
    """Whether a field is the value of what is around it, and does not just describe that."""
    return key.lower() in _HOLDS_A_VALUE or (
        isinstance(value, str) and looks_random(value) and not _DESCRIBES.search(key)
    )


DETECTED = Secrets()


def replaced(text: str, spans: Iterable[Span], mark: str) -> str:
    """Spans that overlap get one mark."""
    pieces, done = list[str](), 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += text[done:start], mark
        done = max(done, end)
    return "".join([*pieces, text[done:]])
