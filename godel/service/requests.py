"""What a caller says beside a text, checked and made into a `Request`."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from pydantic_core import PydanticSerializationError, from_json, to_json

from godel.errors import BadInput
from godel.runtime.arguments.known.given import MOST_LISTS, known_values, value_list
from godel.runtime.arguments.known.lists import KnownValues, ValueList
from godel.runtime.request import Request
from godel.service.follow_ups import After, earlier_call
from godel.texts import check_text

Values = Mapping[str, Any]

_LISTS_KEPT = 64


def one_request(text: str, values: Values | None, after: After | None, now: datetime | str | None) -> Request:
    check_text(text, "the request")
    return Request(text, _known(values), None if after is None else earlier_call(after), moment(now))


def many_requests(
    texts: Sequence[str],
    values: Values | None,
    after: After | Sequence[After | None] | None,
    now: datetime | str | None,
) -> list[Request]:
    for number, text in enumerate(texts, 1):
        check_text(text, f"request {number}")
    if isinstance(after, str) or not isinstance(after, Sequence):
        earlier = [None if after is None else earlier_call(after)] * len(texts)
    elif len(after) == len(texts):
        earlier = [None if one is None else earlier_call(one) for one in after]
    else:
        raise BadInput(f"after has {len(after):,} decisions for {len(texts):,} requests; give one, or null, for each")
    known, now = _known(values), moment(now)
    return [Request(text, known, one, now) for text, one in zip(texts, earlier, strict=True)]


def _known(values: Values | None) -> KnownValues:
    if values is None:
        return {}
    if isinstance(values, Mapping) and len(values) <= MOST_LISTS:
        values = {name: _list(name, given) for name, given in values.items()}
    return known_values(values)


def _list(name: str, given: object) -> object:
    """Kept by its content, since a caller may change a list in place between two requests."""
    try:
        return given if isinstance(given, ValueList) else _parsed(name, to_json(given))
    except PydanticSerializationError:
        return given


@lru_cache(_LISTS_KEPT)
def _parsed(name: str, given: bytes) -> ValueList:
    """The same object each time, and with it the index that was built for it."""
    return value_list(from_json(given), f"the list {str(name)[:80]!r} in values")


def moment(now: datetime | str | None) -> datetime | None:
    if now is None or isinstance(now, datetime):
        return now
    try:
        return datetime.fromisoformat(now)
    except (ValueError, TypeError):
        raise BadInput(f"now is {str(now)[:80]!r}; give a datetime, or one such as 2027-03-12T19:30+01:00") from None
