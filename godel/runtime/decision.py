"""The router's answer to a request."""

from typing import Literal

from pydantic import JsonValue

from godel.message import Message

Reason = Literal["no_fit", "forbidden", "not_a_request", "language", "too_long", "missing", "unsure"]


class Alternative(Message):
    route: str
    probability: float


class Entity(Message):
    """Where an argument was found, in the text as it was sent."""

    entity: str
    start: int
    end: int
    value: JsonValue


class Call(Message):
    route: str
    arguments: dict[str, JsonValue]
    missing: tuple[str, ...]


class Decision(Message):
    """The router's answer to one request."""

    route: str | None
    """Null when no route fits."""
    ready: bool
    """Act on this: there is a route, and the router is sure of it."""
    reason: Reason | None
    """Why it is not ready."""
    best: str | None
    """The top route regardless. Null only when there is no route to choose from."""
    confidence: float
    """The calibrated chance that `best` is right."""
    confident: bool
    alternatives: tuple[Alternative, ...]
    arguments: dict[str, JsonValue]
    entities: tuple[Entity, ...] = ()
    missing: tuple[str, ...] = ()
    calls: tuple[Call, ...]
    """Every call asked for, in order."""
    variant: str
