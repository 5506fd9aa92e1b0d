"""One fit of a recipe. A pure function, so it can run on any thread or node."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from godel.arrays import Array, Arrays, log_softmax
from godel.parts.background import BACKGROUND
from godel.parts.calibrate import scope_floor
from godel.parts.counters import fit_counters
from godel.parts.dataset import Dataset, Vectors
from godel.parts.probe import Regression
from godel.parts.prototypes import fit_prototypes
from godel.runtime.council import Council, Signals
from godel.runtime.recipe import Recipe
from godel.runtime.rules import NO_VOTE, Opinions

_ROUNDS_OF_PSEUDO_LABELS = 2
_PSEUDO_LABEL_WEIGHT = 0.2
_ROWS_AT_ONCE = 2000  # Each has a score for every route from every core.


@dataclass(frozen=True)
class Fit:
    background: Array
    """The scope scores of the background texts."""
    finite: bool
    solved: Arrays
    """The probes that it was given, and those that it had to solve for."""
    weights: Arrays | None = None
    """Only of the fit on all folds."""
    signals: Signals | None = None
    """For the fold that was held out, if it has rows."""
    rivals: Array | None = None
    """The scope score that each of those rows would get if its own route did not exist."""
    word_choices: Array | None = None
    """The column that the word counter alone would give each."""


class _Rows(NamedTuple):
    texts: list[str]
    vectors: Array
    columns: Array
    weights: Array

    def plus(self, other: "_Rows") -> "_Rows":
        return _Rows(self.texts + other.texts, *map(np.concatenate, zip(self[1:], other[1:], strict=True)))


def fit_fold(recipe: Recipe, data: Dataset, vectors: Vectors, fold: int | None, solved: Arrays) -> Fit:
    """Fit without `fold` and answer it. With None, fit on everything."""
    finite, solved = bool(np.isfinite(vectors.rows).all()), dict(solved)
    vectors = vectors if finite else Vectors(*map(np.nan_to_num, vars(vectors).values()))
    rows, train, test = vectors.rows, data.rows_outside(fold), np.flatnonzero(data.folds == fold)
    labelled = _Rows(data.texts_at(train), rows[train], data.columns[train], data.weights[train])
    # Pseudo-labels make no prototypes, or a stranger that got one would vouch for its neighbours.
    fixed = {"routes": data.routes, **fit_prototypes(labelled.vectors, labelled.columns, len(data.routes))}
    weights = fixed | _fit_cores(recipe, labelled, len(data.routes), solved)
    if recipe.traffic and data.pool:
        for _ in range(_ROUNDS_OF_PSEUDO_LABELS):
            guessed = _pseudo_labels(Council(weights, recipe), data.pool, vectors, recipe.traffic.keep)
            weights = fixed | _fit_cores(recipe, labelled.plus(guessed), len(data.routes), {})
    council = Council(weights, recipe)
    unrelated = council.signals(BACKGROUND, vectors.background).scope
    finite &= bool(np.isfinite(council.opinions(BACKGROUND, vectors.background)).all())
    if not len(test):
        return Fit(unrelated, finite, solved, weights if fold is None else None)
    parts = np.array_split(test, -(-len(test) // _ROWS_AT_ONCE))
    answers = zip(*(_answer(council, data, rows, part) for part in parts), strict=True)
    *signals, rivals, word_choices = map(np.concatenate, answers)
    return Fit(unrelated, finite, solved, signals=Signals(*signals), rivals=rivals, word_choices=word_choices)


def _answer(council: Council, data: Dataset, vectors: Array, test: Array) -> tuple[Array, ...]:
    texts, rows = data.texts_at(test), vectors[test]
    opinions = council.opinions(texts, rows)
    votes = np.full(len(test), NO_VOTE) if data.votes is None else data.votes[test]
    signals = council.decide(texts, rows, opinions, council.real_routes, votes)[0]
    own = data.labels[test, None] == data.routes
    without_own = Opinions(*(log_softmax(np.where(own, np.float32(-1e4), opinion)) for opinion in opinions))
    others = council.real_routes & ~own
    rival_votes = np.where(votes == own.argmax(axis=1), NO_VOTE, votes)
    rivals = council.decide(texts, rows, without_own, others, rival_votes)[0].scope * others.any(axis=1)
    return *signals, rivals, np.where(council.real_routes, opinions.word, -np.inf).argmax(axis=1)


def _fit_cores(recipe: Recipe, rows: _Rows, routes: int, solved: Arrays) -> Arrays:
    regression = Regression(rows.vectors, rows.columns, _balanced(rows.weights, rows.columns), routes, solved)
    probe = regression.fit(recipe.regularisation, recipe.adapter)
    return probe | fit_counters(rows.texts, rows.columns, rows.weights, routes)


def _pseudo_labels(council: Council, pool: Sequence[str], vectors: Vectors, keep: float) -> _Rows:
    """The council's own answers to the surest of the requests that look in scope."""
    signals = council.signals(pool, vectors.pool)
    in_scope = signals.scope > scope_floor(council.signals(BACKGROUND, vectors.background).scope)
    kept = np.argsort(-signals.scope, kind="stable")[: int(keep * in_scope.sum())]
    columns = np.searchsorted(council.routes, signals.best[kept])
    return _Rows([pool[row] for row in kept], vectors.pool[kept], columns, np.full(len(kept), _PSEUDO_LABEL_WEIGHT))


def _balanced(weights: Array, columns: Array) -> Array:
    """How many examples a route was given says little about its share of traffic, so even them out in part."""
    evened: Array = weights / np.sqrt(np.bincount(columns, weights)[columns])
    evened *= weights.sum() / max(evened.sum(), 1e-12)
    return evened
