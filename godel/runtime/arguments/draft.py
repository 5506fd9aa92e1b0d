"""A call whose arguments are being filled in, as it passes from stage to stage."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from godel.runtime.arguments.known.lists import KnownValues
from godel.runtime.arguments.marks import Arguments, Mark
from godel.runtime.route import Route


class Draft(NamedTuple):
    text: str
    """Tidy. Marks count in it."""
    route: Route
    column: int | None
    """Of the route in the fit. None for one that is newer than the fit."""
    known: KnownValues
    now: datetime | None = None
    """None is this moment."""
    asked: tuple[str, ...] = ()
    """What was missing from the decision that the text answers."""
    earlier: Arguments = {}
    """The arguments of that decision."""
    settled: bool = False
    """A lesson or a template gave the marks and what is implied, so no stage looks for others."""
    taught: bool = False
    """The user gave this very text its route, so none of its words is left over."""

    marks: tuple[Mark, ...] = ()
    """In order. Once they are typed, each has its value."""
    implied: Arguments = {}
    chance: float | None = None
    """That the marks and what is implied are all right, before calibration. None if nothing was guessed."""
    familiarity: float = 1.0
    """Of its wording, from 0 to 1."""

    arguments: Arguments = {}
    """Typed, and valid under the schema."""
    missing: tuple[str, ...] = ()
    flaws: tuple[str, ...] = ()
    """Reasons not to act on it, in plain words: `"300" is above the highest brightness, 100`."""


Fill = Callable[[Draft], Draft]
"""Passes a draft of one request through the stages."""
