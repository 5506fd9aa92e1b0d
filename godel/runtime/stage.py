"""A stage is a fitted part, loaded: the half of it that answers requests."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar, NamedTuple

import numpy as np

from godel.arrays import Array, Arrays
from godel.errors import BadInput
from godel.runtime.arguments.draft import Draft
from godel.runtime.cautions import Misgivings
from godel.runtime.prototypes import Prototypes
from godel.runtime.recipe import PartSettings

Read = Callable[[str], bytes]
"""Gives an artefact's bytes."""

Opinions = dict[str, Array]
"""Log-probabilities by whose they are: a row for each request and a column for each route."""

_STAGES: dict[str, type["Stage"]] = {}


class Ruling(NamedTuple):
    scores: Array
    """Log-probabilities over all routes, so that closing a route never makes another look surer."""
    winner: Array
    agreed: Array | None = None
    """Where the rule is confident. None leaves that to the calibrated confidence."""


class Batch:
    """Requests on their way through the stages. What a stage reads from the texts is computed once, if at all."""

    def __init__(self, texts: Sequence[str], allowed: Array, stages: Mapping[str, "Stage"], readings: Arrays) -> None:
        """`allowed` marks the columns on offer, for all requests or for each. `readings` are those known already."""
        self.texts, self.allowed, self._stages, self._readings = texts, allowed, stages, dict(readings)
        self.memo: dict[object, Any] = {}
        """What a stage worked out in one step, and needs again in a later one."""

    def reading(self, kind: str) -> Array:
        if kind not in self._readings:
            self._readings[kind] = self._stages[kind].read(self)
        return self._readings[kind]

    def read_again(self, kind: str) -> None:
        """For what that stage would `keep`, where its own reading was known already."""
        self._stages[kind].read(self)

    def keep(self, kind: str, reading: Array) -> None:
        """What another stage has read on the way."""
        self._readings[kind] = reading

    @property
    def vectors(self) -> Array:
        return self.reading("encoder")

    def choice(self, scores: Array) -> Array:
        """The best column on offer."""
        choice: Array = np.where(self.allowed, scores, -np.inf).argmax(axis=1)
        return choice


class Stage:
    """Every step is optional. No answer may depend on the other requests of its batch."""

    kind: ClassVar[str]
    place: ClassVar[int] = 100
    """Stages rule, and fill in arguments, in this order."""

    def __init_subclass__(cls) -> None:
        _STAGES[cls.kind] = cls

    def __init__(self, settings: PartSettings, weights: Arrays, prototypes: Prototypes) -> None:
        self.settings, self.weights = settings, weights

    def load(self, records: Sequence[Any], read: Read, earlier: "Stage | None") -> None:
        """What the part saved beside its arrays. `earlier` is the same stage of a model that is loaded already."""

    def read(self, batch: Batch) -> Array:
        """A row for each text, from what `load` loaded. While folds are fitted, the part supplies these instead."""
        raise NotImplementedError

    def opine(self, batch: Batch) -> Opinions:
        return {}

    def rule(self, batch: Batch, opinions: Opinions, so_far: Ruling | None) -> Ruling | None:
        return so_far

    def nearness(self, batch: Batch, winner: Array, so_far: Array) -> Array:
        """How like each request is to the examples of its `winner` column."""
        return so_far

    def caution(self, batch: Batch, winner: Array, so_far: Misgivings) -> Misgivings:
        """Against taking each request for the route of its `winner` column."""
        return so_far

    def fill(self, draft: Draft, batch: Batch, row: int) -> Draft:
        """Its share in the arguments of the batch's text at `row`."""
        return draft

    def close(self) -> None:
        pass


def stage_of(kind: str) -> type[Stage]:
    if kind not in _STAGES and find_spec(module := f"godel.runtime.stages.{kind}"):
        import_module(module)
    if kind not in _STAGES:
        raise BadInput(f"the router has a part, {kind}, that this godel lacks; upgrade godel, or `godel rollback`")
    return _STAGES[kind]
