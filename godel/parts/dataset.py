"""The rows that a recipe is fitted on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from godel.arrays import Array, Arrays
from godel.errors import BadInput
from godel.parts.background import STRANGERS
from godel.parts.inference.language import corpus_language
from godel.runtime.arguments.known.lists import KnownValues
from godel.runtime.arguments.locating import located
from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.parsers.languages import Language
from godel.runtime.route import NO_ROUTE, Route
from godel.runtime.terms import Terms
from godel.store.tables.examples import Example, Origin
from godel.store.tables.families import FOLDS

Hint = tuple[str, int]
NEVER_HELD_OUT = -1
_SHARE_OF_FULL_SWAY, _LEAST_SWAY = 0.45, 0.05
FITS = (*range(FOLDS), None)
"""The fold that each fit leaves out."""


class Source(IntEnum):
    """Where a row's label comes from."""

    GUESS = 0
    USER = 1
    CALL = 2
    """What an agent did after "do not …" is no proof that those very words mean the route."""
    HINT = 3


class Declared(NamedTuple):
    """What the user's terms said of arguments, when the fit began."""

    routes: Sequence[Route | None] = ()
    """By column, with their schemas."""
    known: KnownValues = {}


@dataclass(frozen=True)
class Rows:
    """What a part is fitted on."""

    texts: list[str]
    readings: Arrays
    """By the kind of the stage that reads them."""
    columns: Array
    """Of their routes."""
    weights: Array
    sources: Array
    routes: int
    memo: Arrays = field(default_factory=dict)
    """Results by a hash of their problem, which later trials get back. Most trials repeat one."""
    annotations: Sequence[Annotation | None] = ()
    """One a row, but only for labelled rows."""
    declared: Declared = field(default_factory=Declared)

    @property
    def vectors(self) -> Array:
        return self.readings["encoder"]

    @property
    def language(self) -> Language:
        """Of the examples. Routes may well be named in another."""
        return corpus_language([self.texts[row] for row in np.flatnonzero(self.sources != Source.HINT)] or self.texts)

    def take(self, rows: Array) -> Self:
        texts, readings = [self.texts[row] for row in rows.tolist()], {k: r[rows] for k, r in self.readings.items()}
        columns, weights, sources = self.columns[rows], self.weights[rows], self.sources[rows]
        annotations = [self.annotations[row] for row in rows.tolist()] if self.annotations else ()
        return replace(
            self,
            texts=texts,
            readings=readings,
            columns=columns,
            weights=weights,
            sources=sources,
            annotations=annotations,
        )

    def plus(self, other: Self) -> "Rows":
        readings = {kind: np.concatenate([ours, other.readings[kind]]) for kind, ours in self.readings.items()}
        columns, weights = np.concatenate([self.columns, other.columns]), np.concatenate([self.weights, other.weights])
        sources = np.concatenate([self.sources, other.sources])
        return Rows(self.texts + other.texts, readings, columns, weights, sources, self.routes)


@dataclass(frozen=True)
class Dataset:
    """The examples, then the *hints*: each route's name and description, which count as examples of it."""

    texts: list[str]
    labels: Array
    folds: Array
    weights: Array
    sources: Array
    routes: Array
    """Route ids in the order of the columns. *None*, if it has examples, is first."""
    pool: Sequence[str]
    """Unlabelled requests."""
    annotations: Sequence[Annotation | None]
    declared: Declared

    @classmethod
    def of(
        cls, examples: Sequence[Example], hints: Iterable[Hint], pool: Sequence[str] = (), terms: Terms | None = None
    ) -> Self:
        taught = {example.route for example in examples}
        if taught <= {NO_ROUTE}:
            raise BadInput("no route has an example; add at least one")
        hints = [(text, route) for text, route in hints if route in taught]
        sources = [Source.CALL if example.origin == Origin.CALL else Source.USER for example in examples]
        return cls(
            texts=[example.text for example in examples] + [text for text, _ in hints],
            labels=np.array([example.route for example in examples] + [route for _, route in hints]),
            folds=np.array([example.fold for example in examples] + [NEVER_HELD_OUT] * len(hints)),
            weights=np.ones(len(examples) + len(hints)),
            sources=np.array(sources + [Source.HINT] * len(hints), dtype=np.uint8),
            routes=np.array(sorted(taught)),
            pool=pool,
            annotations=_with_marks(examples, terms.known if terms else {}) + [None] * len(hints),
            declared=Declared([terms.routes.get(route) for route in sorted(taught)], terms.known)
            if terms
            else Declared(),
        )

    @cached_property
    def all_texts(self) -> list[str]:
        return [*self.texts, *STRANGERS, *self.pool]

    @cached_property
    def has_marks(self) -> bool:
        return any(annotation and annotation.marks for annotation in self.annotations)

    @cached_property
    def is_swayed_by_values(self) -> bool:
        return self.has_marks and sway_of_values(self.texts, self.annotations) >= _LEAST_SWAY

    @property
    def columns(self) -> Array:
        return np.searchsorted(self.routes, self.labels)

    def rows(self, readings: Arrays) -> Rows:
        """Of `all_texts`. Those without a label weigh nothing."""
        rest = (0, len(STRANGERS) + len(self.pool))
        columns, weights, sources = (np.pad(one, rest) for one in (self.columns, self.weights, self.sources))
        annotations = [*self.annotations, *[None] * rest[1]]
        return Rows(
            self.all_texts, readings, columns, weights, sources, len(self.routes), {}, annotations, self.declared
        )

    def rows_outside(self, fold: int | None) -> Array:
        return np.flatnonzero(self.folds != fold)

    def texts_at(self, rows: Array) -> list[str]:
        return [self.texts[row] for row in rows.tolist()]


def _with_marks(examples: Sequence[Example], known: KnownValues) -> list[Annotation | None]:
    """Where an example gives only `arguments`, the tagger learns from the places in which they are found."""
    annotations = [example.annotation for example in examples]
    if unmarked := [(row, one) for row, one in enumerate(annotations) if one and one.arguments and not one.marks]:
        language = corpus_language([example.text for example in examples])
        for row, annotation in unmarked:
            annotations[row] = located(examples[row].text, annotation, known, language)
    return annotations


def hints_of(routes: Iterable[Route]) -> list[Hint]:
    return [(text, route.id) for route in routes for text in (route.spoken_name(), route.description) if text]


def sway_of_values(texts: Sequence[str], annotations: Sequence[Annotation | None]) -> float:
    """From 0 to 1: how far the examples consist of their arguments' values, which say little of a route.

    What corrects for that grows with it, so that a few marks in a large corpus change next to nothing.
    """
    marked = sum(mark.end - mark.start for one in annotations if one for mark in one.marks)
    return min(1.0, marked / max(1, sum(map(len, texts))) / _SHARE_OF_FULL_SWAY)
