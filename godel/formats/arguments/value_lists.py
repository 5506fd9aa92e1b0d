"""Lists of known values, as files give them and as `export` writes them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from godel.errors import BadInput
from godel.formats.arguments.annotations import Unusable
from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.runtime.arguments.patterns import compiled
from godel.texts import check_text, tidy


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


def known_value(spellings: Iterable[str], place: object) -> list[KnownValue]:
    """The first is the value itself. There is none if all are blank."""
    texts = list(filter(None, map(tidy, spellings)))
    for text in texts:
        check_text(text, f"{place}: a value")
    return [KnownValue(texts[0], tuple(texts[1:]))] if texts else []


def spellings_in(values: ValueList) -> list[str]:
    return [str(text) for one in values.values for text in (one.value, *one.spellings)]


def check_pattern(pattern: str) -> None:
    try:
        check_text(pattern, "the pattern")
        compiled(pattern, any_case=True)
    except BadInput as error:
        raise Unusable(str(error)) from None


def as_objects(name: str, values: ValueList, characters: int) -> Iterator[dict[str, Any]]:
    """A long list is given in parts of about that many characters."""
    members = [("patterns", pattern) for pattern in values.patterns] + [
        ("values", _as_member(one)) for one in values.values
    ]
    part, size = {"name": name, "closed": values.closed}, 0
    lists: dict[str, list[Any]] = {}
    for key, member in members:
        length = len(json.dumps(member, ensure_ascii=False)) + 2
        if lists and size + length > characters:
            yield part | lists
            lists, size = {}, 0
        lists.setdefault(key, []).append(member)
        size += length
    yield part | lists


def from_object(given: Any) -> tuple[str, ValueList]:
    """What `as_objects` gives."""
    match {"closed": True, "values": [], "patterns": []} | given if isinstance(given, dict) else None:
        case {"name": str(name), "closed": bool(closed), "values": list(values), "patterns": list(patterns)} if name:
            for pattern in patterns:
                check_pattern(pattern)
            return tidy(name), ValueList(distinct(map(_from_member, values)), closed, tuple(patterns))
    raise Unusable('a list of values is in another form; write {"name": "room", "values": ["hall"], "closed": true}')


def _as_member(one: KnownValue) -> Any:
    more = {"synonyms": list(one.spellings), "context": dict(one.context or {})}
    member = {"value": one.value} | {key: value for key, value in more.items() if value}
    return one.value if isinstance(one.value, str) and len(member) == 1 else member


def _from_member(member: Any) -> KnownValue:
    given: dict[str, Any] = member if isinstance(member, dict) else {"value": member}
    match {"synonyms": [], "context": {}, **given}:
        case {"value": value, "synonyms": list(synonyms), "context": dict(context)} if value is not None:
            return KnownValue(value, tuple(map(str, synonyms)), context or None)
    raise Unusable('a value is in another form; write "hall", or {"value": "lounge", "synonyms": ["den"]}')
