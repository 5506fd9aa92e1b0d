"""The router's answer to a request."""

from godel.message import Message

NO_ROUTE = 0
"""The route id of *none*. Real routes count from 1."""


class Alternative(Message):
    route: str
    probability: float


class Decision(Message):
    """The router's answer to one request."""

    route: str | None
    """Null when no route fits."""
    best: str | None
    """The top route regardless. Null only when there is no route to choose from."""
    confidence: float
    """The calibrated chance that `best` is right."""
    confident: bool
    alternatives: tuple[Alternative, ...]
    variant: str
