"""The one cross-fitter: a recipe fitted five times without one fold, and once on everything."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from godel.arrays import Array, Arrays, pack, unpack
from godel.parts.calibrate import OutOfFold, calibrate
from godel.parts.dataset import FITS, Dataset
from godel.parts.decisions import Decisions
from godel.parts.fold import fit_fold
from godel.parts.part import Job, Prepared, parts_of
from godel.parts.runner import Runner
from godel.parts.whole_calls import Filled, calibrate_calls
from godel.runtime.arguments.wholeness import Wholeness
from godel.runtime.calibration import Leaning
from godel.runtime.council import Signals
from godel.runtime.recipe import Recipe
from godel.store.cache import Cache
from godel.store.tables.audits import AUDIT_ROWS_FOR_THRESHOLDS
from godel.store.tables.examples import Example
from godel.store.tables.families import FOLDS


class CrossFit(NamedTuple):
    weights: Arrays
    decisions: Decisions
    finite: bool
    choices: Arrays
    """By opinion: the column that it alone would give each example, out of fold."""


def prepare(recipe: Recipe, job: Job) -> dict[str, Prepared]:
    for part in parts_of(recipe, job.data):
        if prepared := part.prepare(job):
            job.prepared[part.kind] = prepared
    return job.prepared


def readings_of(prepared: dict[str, Prepared]) -> list[Arrays]:
    """For each of `FITS`. Fits that read the same share one object, which a runner then sends once."""
    distinct: dict[tuple[int, ...], Arrays] = {}
    given = [one.readings for one in prepared.values() if one.readings]
    each = ({kind: one for own in given for kind, one in own[at % len(own)].items()} for at in range(len(FITS)))
    return [distinct.setdefault(tuple(map(id, readings.values())), readings) for readings in each]


def cross_fit(
    recipe: Recipe, examples: Sequence[Example], data: Dataset, readings: Sequence[Arrays], runner: Runner, cache: Cache
) -> CrossFit:
    """`readings` has an entry for each of `FITS`."""
    memos = {fold: {key: unpack(saved)[key] for key, saved in cache.probes(fold).items()} for fold in FITS}
    calls = [(recipe, data, given, fold, memos[fold]) for given, fold in zip(readings, FITS, strict=True)]
    *fits, final = runner.map("fitting", fit_fold, calls)
    for fold, fit in zip(FITS, (*fits, final), strict=True):
        cache.save_probes(fold, {key: pack({key: array}) for key, array in fit.memo.items() if key not in memos[fold]})

    folds, labels = data.folds[: len(examples)], data.labels[: len(examples)]
    families = np.array([example.family for example in examples])
    scored = np.array([example.scored for example in examples])
    draws = np.array([example.draws for example in examples])
    draws *= draws.sum() >= AUDIT_ROWS_FOR_THRESHOLDS
    answered = _in_order({fold: fit.answered for fold, fit in enumerate(fits) if fit.answered}, folds)
    signals = Signals(*(answered.pop(name) for name in Signals._fields))
    seen = OutOfFold(signals, answered.pop("rivals"), labels, 1 / np.bincount(families)[families], draws)
    spread = _has_examples_in_other_folds(labels, folds)
    usable = scored & spread
    leanings = {
        fold: calibrate(seen.take(usable & (folds != fold)), fit.strangers, len(data.routes)).lean(fit.signals)
        for fold, fit in enumerate(fits)
        if fit.answered
    }
    leaning = Leaning(**_in_order({fold: one._asdict() for fold, one in leanings.items()}, folds))
    filled, complete = Filled(*(answered.pop(name) for name in Filled._fields)), np.full(len(examples), True)

    def wholeness(rows: Array) -> Wholeness:
        """Rows that are not scored count too: a skill or a log of calls has no others."""
        return calibrate_calls(
            filled.take(rows), (leaning.in_scope & leaning.sure)[rows], seen.right[rows], seen.weights[rows]
        )

    for fold in leanings:
        own = folds == fold
        complete[own] = filled.take(own).complete(wholeness(spread & ~own))
    decisions = Decisions.of(examples, leaning, filled.whole, complete)
    assert final.weights is not None
    weights = final.weights | calibrate(seen.take(usable), final.strangers, len(data.routes)).as_weights()
    weights |= wholeness(spread).as_weights()
    return CrossFit(weights, decisions, all(fit.finite for fit in (*fits, final)), answered)


def nested_answers(recipe: Recipe, data: Dataset, readings: Arrays, runner: Runner) -> list[Array]:
    """For each fold, the route that every example outside it gets from a fit that saw neither fold.

    Ordinary out-of-fold answers would not do for mining: they come from fits that saw the fold to be scored.
    """
    pairs = list(combinations(range(FOLDS), 2))
    merged = [replace(data, folds=np.where(data.folds == second, first, data.folds)) for first, second in pairs]
    calls = [(recipe, one, readings, first, dict[str, Array]()) for one, (first, _) in zip(merged, pairs, strict=True)]
    answers = np.zeros((FOLDS, len(data.folds)), dtype=int)
    for (first, second), fit in zip(pairs, runner.map("finding mistakes", fit_fold, calls), strict=True):
        if fit.answered:
            rows = np.flatnonzero(np.isin(data.folds, (first, second)))
            answers[np.where(data.folds[rows] == first, second, first), rows] = fit.signals.best
    return [*answers]


def _in_order(by_fold: dict[int, Arrays], folds: Array) -> Arrays:
    """Each fold's arrays, put back in the order of the examples. A row in no fold gets zeros."""
    whole: Arrays = {}
    for fold, arrays in by_fold.items():
        for name, array in arrays.items():
            kind = float if array.dtype.kind == "f" else array.dtype
            whole.setdefault(name, np.zeros(len(folds), dtype=kind))[folds == fold] = array
    return whole


def _has_examples_in_other_folds(labels: Array, folds: Array) -> Array:
    """A route's only family is missed out of fold, which says nothing of the router that serves."""
    pairs = np.unique(np.array([labels, folds]), axis=1)
    spread: Array = np.bincount(pairs[0])[labels] > 1
    return spread
