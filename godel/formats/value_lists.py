"""Known values that several places give for one argument."""

import json
from collections.abc import Iterable, Sequence

import regex

from godel.formats.annotations import Unusable
from godel.runtime.arguments.known import KnownValue, ValueList
from godel.texts import check_text


def merged(lists: Sequence[ValueList]) -> ValueList:
    """Closed only if each is."""
    patterns = tuple(dict.fromkeys(pattern for one in lists for pattern in one.patterns))
    values = distinct(value for one in lists for value in one.values)
    return ValueList(values, all(one.closed for one in lists), patterns)


def distinct(values: Iterable[KnownValue]) -> tuple[KnownValue, ...]:
    """Each value once, with all its spellings."""
    found: dict[str, tuple[KnownValue, dict[str, None]]] = {}
    for one in values:
        _, spellings = found.setdefault(json.dumps([one.value, one.context], sort_keys=True), (one, {}))
        spellings |= dict.fromkeys(spelling for spelling in one.spellings if spelling and spelling != one.value)
    return tuple(one._replace(spellings=tuple(spellings)) for one, spellings in found.values())


def check_pattern(pattern: str) -> None:
    check_text(pattern, "the regular expression")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise Unusable(f"{pattern[:80]!r} is no regular expression ({error}); correct it") from None
