"""Axes that could not build a candidate in this quiet window. A timer would have them fail at each of its tries."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from godel.message import Message
from godel.night.span import Span

_FILE = "night.failures"
_TRIES_IN_A_WINDOW = 2  # The cause may pass.


class _Failures(Message):
    window: str
    causes: dict[str, list[str]] = {}
    """By axis, one for each try."""


def given_up(home: Path, span: Span) -> dict[str, str]:
    """The axes that wait for the next window, each with its last cause."""
    return {axis: causes[-1] for axis, causes in _read(home, span).causes.items() if len(causes) >= _TRIES_IN_A_WINDOW}


def note_failures(home: Path, span: Span, failures: Mapping[str, str]) -> None:
    known, path = _read(home, span), home / _FILE
    causes = {axis: [*known.causes.get(axis, []), cause][-_TRIES_IN_A_WINDOW:] for axis, cause in failures.items()}
    if causes:
        path.touch(mode=0o600)
        path.write_text(known.but(causes=known.causes | causes).model_dump_json(), encoding="utf-8")


def _read(home: Path, span: Span) -> _Failures:
    window, _ = span.bounds
    with suppress(FileNotFoundError, ValidationError):  # To lose the count costs only another try.
        if (stored := _Failures.model_validate_json((home / _FILE).read_bytes())).window == window:
            return stored
    return _Failures(window=window)
