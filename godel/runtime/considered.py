"""A decision, with what it was made from."""

from typing import NamedTuple

from godel.runtime.arguments.draft import Draft
from godel.runtime.decision import Call, Decision


class Considered(NamedTuple):
    decision: Decision
    draft: Draft | None
    """Of a call of `best`. None if there are several calls."""
    fit: float
    """Its scope score over the threshold. 0 if anything but that score keeps it from its route."""
    parts: "tuple[Considered, ...]" = ()
    """One for each of several calls."""


def call_of(draft: Draft) -> Call:
    return Call(route=draft.route.name, arguments=dict(draft.arguments), missing=draft.missing)
