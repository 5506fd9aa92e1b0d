"""One fit of a recipe. A pure function, so it can run on any thread or node."""

from dataclasses import dataclass

import numpy as np

from godel.arrays import Array, Arrays, log_softmax
from godel.messages import Recipe
from godel.router.council import Council, Signals
from godel.router.rules import Opinions
from godel.training.background import BACKGROUND
from godel.training.counters import fit_counters
from godel.training.dataset import Dataset
from godel.training.probe import Regression
from godel.training.prototypes import fit_prototypes


@dataclass(frozen=True)
class Vectors:
    rows: Array
    """One for each row of the dataset."""
    background: Array


@dataclass(frozen=True)
class Fit:
    background: Array
    """The scope scores of the background texts."""
    finite: bool
    weights: Arrays | None = None
    """Only of the fit on all folds."""
    signals: Signals | None = None
    """For the fold that was held out, if it has rows."""
    rivals: Array | None = None
    """The scope score that each of those rows would get if its own route did not exist."""


def fit_fold(recipe: Recipe, data: Dataset, vectors: Vectors, fold: int | None) -> Fit:
    """Fit without `fold` and answer it. With None, fit on everything."""
    finite = bool(np.isfinite(vectors.rows).all())
    rows, background = (v if finite else np.nan_to_num(v) for v in (vectors.rows, vectors.background))
    held_out = np.zeros(len(rows), dtype=bool) if fold is None else data.folds == fold
    train, test = np.flatnonzero(~held_out), np.flatnonzero(held_out)
    weights = fit_cores(
        recipe, data.routes, data.texts_at(train), rows[train], data.columns[train], data.weights[train]
    )
    council = Council(weights, recipe)
    opinions = council.opinions(BACKGROUND, background)
    unrelated = council.decide(BACKGROUND, background, opinions, council.real_routes)[0].scope
    finite &= bool(np.isfinite(opinions).all())
    if not len(test):
        return Fit(unrelated, finite, weights if fold is None else None)
    texts = data.texts_at(test)
    opinions = council.opinions(texts, rows[test])
    signals = council.decide(texts, rows[test], opinions, council.real_routes)[0]
    own = data.labels[test, None] == data.routes
    without_own = Opinions(*(log_softmax(np.where(own, np.float32(-1e4), opinion)) for opinion in opinions))
    others = council.real_routes & ~own
    rivals = council.decide(texts, rows[test], without_own, others)[0].scope * others.any(axis=1)
    return Fit(unrelated, finite, signals=signals, rivals=rivals)


def fit_cores(
    recipe: Recipe, routes: Array, texts: list[str], vectors: Array, columns: Array, weights: Array
) -> Arrays:
    regression = Regression(vectors, columns, _balanced(weights, columns), len(routes))
    probe = regression.fit(recipe.regularisation)
    return {
        "routes": routes,
        "probe": probe,
        **(regression.fit_adapter(probe, recipe.adapter) if recipe.adapter else {}),
        **fit_counters(texts, columns, weights, len(routes)),
        **fit_prototypes(vectors, columns, len(routes)),
    }


def _balanced(weights: Array, columns: Array) -> Array:
    """How many examples a route was given says little about its share of traffic, so even them out in part."""
    evened: Array = weights / np.sqrt(np.bincount(columns, weights)[columns])
    evened *= weights.sum() / max(evened.sum(), 1e-12)
    return evened
