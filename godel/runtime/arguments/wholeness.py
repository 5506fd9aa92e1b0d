"""Whether a call's arguments are right, and how sure the router may be that they are."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from godel.arrays import Array, Arrays, with_prefix
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.parsers.moments import from_iso

PRIOR = np.array([-0.3, 0.5, 1.0])
_LEAST_DOUBT = 1e-4


def is_whole(draft: Draft, truth: Annotation) -> bool:
    """By their values where the example gave those, else by their exact places."""
    if truth.arguments is not None:
        names = truth.arguments.keys()
        return draft.arguments.keys() == names and all(
            draft.arguments[name] == truth.arguments[name] or _is_said_there(name, draft, truth) for name in names
        )
    return [mark[:3] for mark in draft.marks] == [mark[:3] for mark in truth.marks]


def _is_said_there(name: str, draft: Draft, truth: Annotation) -> bool:
    """The example's "tomorrow" was another day, and its "Lyon" is the user's "lyon"."""
    ours, theirs = ([mark for mark in marks if mark.name == name] for marks in (draft.marks, truth.marks))
    if not theirs or [mark[:3] for mark in ours] != [mark[:3] for mark in theirs]:
        return False
    return all(
        from_iso(value) or (isinstance(value, str) and value.casefold() == draft.text[start:end].casefold())
        for _, start, end, value in theirs
    )


def features(chance: float, familiarity: float) -> tuple[float, float, float]:
    chance = min(max(chance, _LEAST_DOUBT), 1 - _LEAST_DOUBT)
    return 1, math.log(chance / (1 - chance)), familiarity - 1


@dataclass(frozen=True)
class Wholeness:
    """The calibration of whole calls."""

    coefficients: Array = field(default_factory=PRIOR.copy)
    least_odds: Array = field(default_factory=lambda: np.array([math.log(15)]))
    """One value: the logarithm of the odds from which a call is ready."""

    @classmethod
    def from_weights(cls, weights: Arrays) -> Self:
        return cls(**with_prefix(weights, "wholeness."))

    def as_weights(self) -> Arrays:
        return {f"wholeness.{name}": array for name, array in vars(self).items()}

    def is_sure(self, chance: float | None, familiarity: float) -> bool:
        return chance is None or bool(self.coefficients @ features(chance, familiarity) >= self.least_odds[0])
