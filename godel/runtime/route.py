"""What a request can be routed to."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from godel.message import digest_of, short
from godel.runtime.arguments.marks import Schema

NO_ROUTE = 0
"""The route id of *none*. Real routes count from 1."""

_WORD_IN_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


class Route(NamedTuple):
    id: int
    name: str
    description: str
    read_only: bool
    schema: Schema | None = None
    """As a file or the user declared it. One that is inferred from examples belongs to the fit."""

    def spoken_name(self) -> str | None:
        """`HassTurnOn` as "hass turn on". None for a name, such as `17`, that says nothing."""
        words = _WORD_IN_NAME.findall(self.name)
        return " ".join(words).lower() if any(len(w) > 1 and w.isalpha() for w in words) else None


def route_named(routes: Mapping[int, Route], name: str | None) -> Route | None:
    return next((route for route in routes.values() if route.name == name), None)


def terms_digest(routes: Mapping[int, Route], target_precision: float | None) -> str:
    """Of all in the user's terms that out-of-fold figures depend on."""
    return short(digest_of(repr(([(id, r.id, r.read_only) for id, r in routes.items()], target_precision)).encode()))
