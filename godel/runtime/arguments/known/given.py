"""Known values as a caller gives them: strings, or objects with synonyms and context."""

import math
from collections.abc import Mapping
from itertools import permutations
from typing import Any

from godel.errors import BadInput
from godel.runtime.arguments.known.lists import KnownValue, KnownValues, ValueList
from godel.texts import check_text, tidy

MOST_LISTS, MOST_VALUES, MOST_SPELLINGS, MOST_CHARACTERS = 100, 100_000, 200, 500
"""Values are counted for each list, spellings for each value, and characters for each string."""

_MOST_SPELLINGS_IN_A_LIST = 500_000
_HOLDS_THE_VALUE = ("out", "value", "name")
_HOLDS_SPELLINGS = ("name", "synonyms", "synonym", "aliases", "alias")
_HOLDS_CONTEXT = ("attributes", "context")
_NOT_CONTEXT = {*_HOLDS_THE_VALUE, *_HOLDS_SPELLINGS, *_HOLDS_CONTEXT, "in", "is_exposed"}
_MANY = (list, tuple, set, frozenset)


def known_values(given: object, what: str = "values") -> KnownValues:
    """From `{"room": ["hall", {"value": "lounge", "synonyms": ["den"]}]}`. Each list is closed."""
    if not isinstance(given, Mapping):
        raise BadInput(f'{what} must map the names of arguments to lists, such as {{"room": ["hall", "kitchen"]}}')
    if len(given) > MOST_LISTS:
        raise BadInput(f"{what} has {len(given):,} lists and the limit is {MOST_LISTS}; give fewer")
    names = {name: list_name(name) for name in given}
    return {name: value_list(given[as_given], f"the list {name!r} in {what}") for as_given, name in names.items()}


def list_name(name: object) -> str:
    if not isinstance(name, str) or not tidy(name):
        raise BadInput("a list of values needs a name; give that of its argument, such as room")
    return _string(name, "the name of a list of values")


def value_list(given: object, what: str) -> ValueList:
    """One that was made here before is taken as it is, with its index."""
    if isinstance(given, ValueList):
        return given
    members = given.get("values") if isinstance(given, Mapping) else given  # hassil's lists have this around them.
    if not isinstance(members, _MANY):
        raise BadInput(f'{what} is no list; give one such as ["hall", "kitchen"]')
    if len(members) > MOST_VALUES:
        raise BadInput(f"{what} has {len(members):,} values and the limit is {MOST_VALUES:,}; give fewer")
    values, spellings = dict[tuple[object, bool, str], KnownValue](), 0
    for number, member in enumerate(members, 1):
        if isinstance(member, Mapping) and member.get("is_exposed") in (False, "false"):
            continue  # Home Assistant's mark of a device that is not to be controlled by voice.
        try:
            one = _known_value(member)
        except BadInput as error:
            raise BadInput(f"{what}, value {number:,}: {error}") from None
        if (spellings := spellings + len(one.spellings)) > _MOST_SPELLINGS_IN_A_LIST:
            raise BadInput(f"{what} has over {_MOST_SPELLINGS_IN_A_LIST:,} synonyms, which is the limit; give fewer")
        key = one.value, isinstance(one.value, bool), repr(one.context)
        values[key] = with_spellings(values[key], one.spellings) if key in values else one
    return ValueList(tuple(values.values()))


def with_spellings(one: KnownValue, more: tuple[str, ...]) -> KnownValue:
    return one._replace(spellings=tuple(dict.fromkeys((*one.spellings, *more))))


def _known_value(member: object) -> KnownValue:
    if not isinstance(member, Mapping):
        value = _scalar(member)
        return KnownValue(value, () if isinstance(value, str) else (str(value).lower(),))
    spellings = [spelling for one in _listed(member.get("in")) for spelling in _expanded(str(_scalar(one)))]
    spellings += [str(_scalar(one)) for key in _HOLDS_SPELLINGS for one in _listed(member.get(key))]
    if len(spellings) > MOST_SPELLINGS:
        raise BadInput(f"it has {len(spellings):,} synonyms and the limit is {MOST_SPELLINGS}; give fewer")
    given = [member[key] for key in _HOLDS_THE_VALUE if member.get(key) not in (None, "")]
    if not given and not member.get("in"):
        raise BadInput('an object needs a "value", or a "name" as in Home Assistant, or an "in" as in hassil')
    value = _scalar(given[0] if given else next(iter(spellings), ""))
    if not isinstance(value, str) and not spellings:
        spellings = [str(value).lower()]
    return KnownValue(value, tuple(one for one in dict.fromkeys(spellings) if one != value), _context(member) or None)


def _context(member: Mapping[Any, Any]) -> dict[str, Any]:
    """All else that is said of a value, as far as a template could require it."""
    said = {key: value for key, value in member.items() if key not in _NOT_CONTEXT}
    for key in _HOLDS_CONTEXT:
        if not isinstance(more := member.get(key) or {}, Mapping):
            raise BadInput(f'its {key} must be an object, such as {{"domain": "light"}}')
        said |= more
    return {
        _string(str(key), "a name in its context"): _scalar(value)
        for key, value in said.items()
        if isinstance(value, int | float) or (isinstance(value, str) and value.strip())
    }


def _listed(given: object) -> list[object]:
    return [one for one in (given if isinstance(given, _MANY) else [given]) if one not in (None, "")]


def _scalar(value: object) -> str | int | float:
    if isinstance(value, str):
        if not (text := _string(value, "it")):
            raise BadInput("it is blank; leave it out")
        return text
    if isinstance(value, int | float) and abs(value) < 2**63 and math.isfinite(value):
        return value
    raise BadInput('give a string, a number, or an object such as {"value": "lounge", "synonyms": ["den"]}')


def _string(text: str, what: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise BadInput(f"{what} has {len(text):,} characters and the limit is {MOST_CHARACTERS}; shorten it")
    check_text(text, what)
    return tidy(text)


def _expanded(template: str) -> list[str]:
    """hassil's `in` may be `[the] (lounge|den)`."""
    if not set(template) & set("([|<{"):
        return [template]
    from hassil.parse_expression import parse_sentence
    from hassil.parser import ParseError

    try:
        return list(filter(None, map(tidy, _sentences(parse_sentence(template).expression))))
    except (ParseError, AssertionError, IndexError, RecursionError):
        raise BadInput(f"{template[:80]!r} is not a template that hassil can parse; check its brackets") from None


def _sentences(expression: object) -> list[str]:
    """hassil's own sampler has no limit."""
    from hassil.expression import Alternative, Group, Permutation, TextChunk

    if isinstance(expression, TextChunk):
        return [expression.original_text]
    if not isinstance(expression, Group):
        raise BadInput("its `in` uses a rule or another list; write out the words")
    parts, found = list(map(_sentences, expression.items)), list[str]()
    if isinstance(expression, Alternative):
        return _few([one for part in parts for one in part])
    for order in permutations(parts) if isinstance(expression, Permutation) else [parts]:
        so_far = [""]
        for part in order:
            so_far = _few([start + one for start in so_far for one in part])
        found = _few(found + so_far)
    return found


def _few(spellings: list[str]) -> list[str]:
    if len(spellings) > MOST_SPELLINGS:
        raise BadInput(f"its `in` stands for over {MOST_SPELLINGS} spellings, which is the limit; simplify it")
    return spellings
