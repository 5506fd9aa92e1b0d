"""All that a caller says in one request."""

from datetime import datetime
from typing import NamedTuple

from godel.runtime.arguments.known.lists import KnownValues
from godel.runtime.arguments.marks import Arguments
from godel.runtime.decision import Call


class Earlier(NamedTuple):
    """The call of the decision that a request follows."""

    route: str
    missing: tuple[str, ...]
    arguments: Arguments = {}
    sound: bool = True
    """False if more was wrong with it than what was missing. Then no answer makes it ready."""
    before: tuple[Call, ...] = ()
    behind: tuple[Call, ...] = ()
    """The other calls of that decision."""


class Request(NamedTuple):
    text: str
    """As it was sent."""
    values: KnownValues = {}
    """These lists take the place of the workspace's."""
    after: Earlier | None = None
    now: datetime | None = None
    """Dates count from it. None is this moment."""
