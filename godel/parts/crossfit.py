"""A recipe fitted five times without one fold, and once on everything."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from godel.arrays import Array, Arrays, pack, unpack
from godel.parts.calibrate import OutOfFold, calibrate
from godel.parts.dataset import Dataset, Vectors
from godel.parts.decisions import Decisions
from godel.parts.fold import Fit, fit_fold
from godel.parts.runner import Runner
from godel.runtime.cautions import fit_cautions
from godel.runtime.council import Signals
from godel.runtime.recipe import Recipe
from godel.store.cache import Cache
from godel.store.tables.examples import Example, Origin
from godel.store.tables.families import FOLDS

FITS = (*range(FOLDS), None)
"""The fold that each fit leaves out."""


class CrossFit(NamedTuple):
    weights: Arrays
    decisions: Decisions
    finite: bool
    word_choices: Array


def cross_fit(
    recipe: Recipe, examples: Sequence[Example], data: Dataset, vectors: Sequence[Vectors], runner: Runner, cache: Cache
) -> CrossFit:
    """`vectors` has an entry for each of `FITS`."""
    solved = {fold: {key: unpack(saved)[key] for key, saved in cache.probes(fold).items()} for fold in FITS}
    calls = [(recipe, data, given, fold, solved[fold]) for given, fold in zip(vectors, FITS, strict=True)]
    *fits, final = runner.map("fitting", fit_fold, calls)
    for fold, fit in zip(FITS, (*fits, final), strict=True):
        cache.save_probes(
            fold, {key: pack({key: probe}) for key, probe in fit.solved.items() if key not in solved[fold]}
        )
    folds, labels = data.folds[: len(examples)], data.labels[: len(examples)]
    families = np.array([example.family for example in examples])
    scored = np.array([example.scored for example in examples])
    seen = _out_of_fold(fits, folds, labels, families)
    usable = scored & _has_examples_in_other_folds(labels, folds)

    accepted, confident = np.zeros((2, len(examples)), dtype=bool)
    word_choices = np.zeros(len(examples), dtype=int)
    for fold, fit in enumerate(fits):
        if fit.signals is not None:
            word_choices[folds == fold] = fit.word_choices
            calibration = calibrate(seen.take(usable & (folds != fold)), fit.background, len(data.routes))
            answers = calibration.answer(fit.signals)
            accepted[folds == fold], confident[folds == fold] = answers.accepted, answers.confident
    decisions = Decisions(
        example=np.array([example.id for example in examples]),
        text=np.array([example.text_id for example in examples]),
        family=families,
        label=labels,
        scored=scored,
        best=seen.signals.best,
        fits=seen.signals.fits,
        accepted=accepted,
        confident=confident,
    )
    assert final.weights is not None
    weights = final.weights | calibrate(seen.take(usable), final.background, len(data.routes)).as_weights()
    # What an agent did after "do not …" is no proof that it was wanted.
    weights |= fit_cautions((e.text, e.route) for e in examples if e.origin != Origin.CALL)
    return CrossFit(weights, decisions, all(fit.finite for fit in (*fits, final)), word_choices)


def nested_answers(recipe: Recipe, data: Dataset, vectors: Vectors, runner: Runner) -> list[Array]:
    """For each fold, the route that every example outside it gets from a fit that saw neither fold.

    Ordinary out-of-fold answers would not do for mining: they come from fits that saw the fold to be scored.
    """
    pairs = list(combinations(range(FOLDS), 2))
    merged = [replace(data, folds=np.where(data.folds == second, first, data.folds)) for first, second in pairs]
    calls = [(recipe, one, vectors, first, dict[str, Array]()) for one, (first, _) in zip(merged, pairs, strict=True)]
    answers = np.zeros((FOLDS, len(data.folds)), dtype=int)
    for (first, second), fit in zip(pairs, runner.map("finding mistakes", fit_fold, calls), strict=True):
        if fit.signals is not None:
            rows = np.flatnonzero(np.isin(data.folds, (first, second)))
            answers[np.where(data.folds[rows] == first, second, first), rows] = fit.signals.best
    return [*answers]


def _out_of_fold(fits: Sequence[Fit], folds: Array, labels: Array, families: Array) -> OutOfFold:
    signals = Signals(*(np.zeros(len(labels), dtype=kind) for kind in (int, float, float, bool, int)))
    rivals = np.zeros(len(labels))
    for fold, fit in enumerate(fits):
        if fit.signals is not None:
            for whole, part in zip((*signals, rivals), (*fit.signals, fit.rivals), strict=True):
                whole[folds == fold] = part
    return OutOfFold(signals, rivals, labels, 1 / np.bincount(families)[families])


def _has_examples_in_other_folds(labels: Array, folds: Array) -> Array:
    """A route's only family is missed out of fold, which says nothing of the router that serves."""
    pairs = np.unique(np.array([labels, folds]), axis=1)
    spread: Array = np.bincount(pairs[0])[labels] > 1
    return spread
