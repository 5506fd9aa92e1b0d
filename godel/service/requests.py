"""What a caller says beside a text, checked and made into a `Request`."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from pydantic_core import PydanticSerializationError, from_json, to_json

from godel.errors import BadInput
from godel.runtime.arguments.known import KnownValue, KnownValues, ValueList
from godel.runtime.request import Request
from godel.service.follow_ups import After, earlier_call
from godel.texts import check_text

Values = Mapping[str, Any]

_LISTS_KEPT = 64


def one_request(text: str, values: Values | None, after: After | None, now: datetime | str | None) -> Request:
    check_text(text, "the request")
    return Request(text, known_values(values), None if after is None else earlier_call(after), moment(now))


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
    known, now = known_values(values), moment(now)
    return [Request(text, known, one, now) for text, one in zip(texts, earlier, strict=True)]


def known_values(values: Values | None) -> KnownValues:
    if values is None:
        return {}
    if not isinstance(values, Mapping) or not all(isinstance(name, str) for name in values):
        raise BadInput('values gives a list for each argument\'s name, such as {"room": ["hall", "kitchen"]}')
    try:
        # By content, since a caller may change a list in place between two requests.
        return {name: _list(name, to_json(given)) for name, given in values.items()}
    except PydanticSerializationError as error:
        raise BadInput(f"values must be plain JSON: {error}") from None


@lru_cache(_LISTS_KEPT)
def _list(name: str, given: bytes) -> ValueList:
    """The same object each time, and with it the index that was built for it."""
    if not isinstance(values := from_json(given), list):
        raise BadInput(f"the values of {name[:80]} must be a list")
    return ValueList(tuple(map(KnownValue, values)))


def moment(now: datetime | str | None) -> datetime | None:
    if now is None or isinstance(now, datetime):
        return now
    try:
        return datetime.fromisoformat(now)
    except (ValueError, TypeError):
        raise BadInput(f"now is {str(now)[:80]!r}; give a datetime, or one such as 2027-03-12T19:30+01:00") from None
