"""The rows that a recipe is fitted on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from godel.arrays import Array
from godel.errors import BadInput
from godel.runtime.decision import NO_ROUTE
from godel.store.tables.examples import Example
from godel.store.tables.routes import Route

Hint = tuple[str, int]
NEVER_HELD_OUT = -1


@dataclass(frozen=True)
class Dataset:
    """The examples, then the *hints*: each route's name and description, which count as examples of it."""

    texts: list[str]
    labels: Array
    folds: Array
    weights: Array
    routes: Array
    """Route ids in the order of the cores' columns. *None*, if it has examples, is first."""
    pool: Sequence[str]
    """Unlabelled requests."""
    votes: Array | None = None
    """For each example, the vote of the core that was written without its fold."""

    @classmethod
    def of(cls, examples: Sequence[Example], hints: Iterable[Hint], pool: Sequence[str] = ()) -> Self:
        taught = {example.route for example in examples}
        if taught <= {NO_ROUTE}:
            raise BadInput("no route has an example; add at least one")
        hints = [(text, route) for text, route in hints if route in taught]
        return cls(
            texts=[example.text for example in examples] + [text for text, _ in hints],
            labels=np.array([example.route for example in examples] + [route for _, route in hints]),
            folds=np.array([example.fold for example in examples] + [NEVER_HELD_OUT] * len(hints)),
            weights=np.ones(len(examples) + len(hints)),
            routes=np.array(sorted(taught)),
            pool=pool,
        )

    @property
    def columns(self) -> Array:
        return np.searchsorted(self.routes, self.labels)

    def rows_outside(self, fold: int | None) -> Array:
        return np.flatnonzero(self.folds != fold)

    def texts_at(self, rows: Array) -> list[str]:
        return [self.texts[row] for row in rows.tolist()]


@dataclass(frozen=True)
class Vectors:
    """A dataset under one fit's encoders."""

    rows: Array
    background: Array
    pool: Array


def hints_of(routes: Iterable[Route]) -> list[Hint]:
    return [(text, route.id) for route in routes for text in (route.spoken_name(), route.description) if text]
