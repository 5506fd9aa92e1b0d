"""One fit of a recipe. A pure function, so it can run on any thread or node."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from godel.arrays import Array, Arrays, log_softmax, pack, unpack
from godel.parts.background import BACKGROUND, STRANGERS
from godel.parts.dataset import Dataset, Rows, Source
from godel.parts.part import Fold, Part, parts_of
from godel.parts.prototypes import fit_prototypes
from godel.parts.whole_calls import fill_rows
from godel.runtime.cautions import fit_cautions, fit_length
from godel.runtime.council import Council, Signals
from godel.runtime.recipe import Recipe
from godel.runtime.symbols import fit_symbols

_ROWS_AT_ONCE = 2000  # Each has a score for every route in every opinion.


@dataclass(frozen=True)
class Fit:
    strangers: Array
    """The scope scores of `STRANGERS`."""
    finite: bool
    memo: Arrays
    """What it was given, and what its parts added."""
    weights: Arrays | None = None
    """Only of the fit on all folds."""
    answered: Arrays | None = None
    """For the fold that was held out, if it has rows: its `Signals`, `Filled`, `rivals` and each opinion's choice."""

    @property
    def signals(self) -> Signals:
        assert self.answered is not None
        return Signals(*(self.answered[name] for name in Signals._fields))


def fit_fold(recipe: Recipe, data: Dataset, readings: Arrays, fold: int | None, memo: Arrays) -> Fit:
    """Fit without `fold` and answer it. With None, fit on everything."""
    finite = all(np.isfinite(reading).all() for reading in readings.values() if reading.dtype != object)
    rows = data.rows(readings if finite else {kind: np.nan_to_num(reading) for kind, reading in readings.items()})
    strangers = rows.take(len(data.texts) + np.arange(len(STRANGERS)))
    memo = dict(memo)
    council = fit_council(recipe, data, replace(rows, memo=memo), fold)
    batch = council.batch(strangers.texts, strangers.readings)
    opinions = council.opinions(batch)
    finite &= all(np.isfinite(opinion).all() for opinion in opinions.values())
    fit = Fit(
        council.weigh(batch, opinions, cautious=False)[0].scope, finite, memo, council.weights if fold is None else None
    )
    if not len(test := np.flatnonzero(data.folds == fold)):
        return fit
    answers = [_answer(council, rows.take(some)) for some in np.array_split(test, -(-len(test) // _ROWS_AT_ONCE))]
    return replace(fit, answered={name: np.concatenate([some[name] for some in answers]) for name in answers[0]})


def fit_council(recipe: Recipe, data: Dataset, rows: Rows, fold: int | None) -> Council:
    parts, train = parts_of(recipe, data), data.rows_outside(fold)
    labelled, vouched = rows.take(train), train[data.sources[train] == Source.USER]
    # From the labelled rows alone, or a stranger that got a pseudo-label would vouch for its neighbours.
    fixed = {
        "routes": data.routes,
        **fit_prototypes(labelled.vectors, labelled.columns, rows.routes),
        **fit_cautions(zip(data.texts_at(vouched), data.labels[vouched].tolist(), strict=True)),
        **fit_length(labelled.texts),
        **fit_symbols(zip(labelled.texts, labelled.columns.tolist(), strict=True)),
    }
    steady = [part for part in parts if part.steady]
    fixed |= _steady_fits(steady, labelled)

    def fit(on: Rows) -> Council:
        weights = fixed | {name: array for part in parts if part not in steady for name, array in part.fit(on).items()}
        return Council(recipe, [part.kind for part in parts if part.serves], weights)

    background, _, pool = np.split(np.arange(len(data.texts), len(rows.texts)), [len(BACKGROUND), len(STRANGERS)])
    council, under_way = fit(labelled), Fold(labelled, rows.take(background), rows.take(pool), fit)
    for part in parts:
        council = part.refine(council, under_way)
    return council


def _steady_fits(parts: list[Part], rows: Rows) -> Arrays:
    """Most trials change nothing that they depend on."""
    problem = hashlib.sha256(repr(([(part, part.steady) for part in parts], rows.routes, rows.texts)).encode())
    problem.update(repr((rows.annotations, rows.declared) if any(rows.annotations) else ()).encode())
    for array in (rows.columns, rows.sources, rows.vectors):
        problem.update(np.ascontiguousarray(array).data)
    if (key := problem.hexdigest()) not in rows.memo:
        fitted = {name: array for part in parts for name, array in part.fit(rows).items()}
        rows.memo[key] = np.frombuffer(pack(fitted), dtype=np.uint8)
    return unpack(rows.memo[key].tobytes())


def _answer(council: Council, rows: Rows) -> Arrays:
    """`rivals` is the scope score that each row would get if its own route did not exist."""
    batch = council.batch(rows.texts, rows.readings)
    opinions, own = council.opinions(batch), rows.columns[:, None] == np.arange(rows.routes)
    without_own = {name: log_softmax(np.where(own, np.float32(-1e4), opinion)) for name, opinion in opinions.items()}
    others = council.real_routes & ~own
    rivals, _ = council.weigh(council.batch(rows.texts, rows.readings, others), without_own, cautious=False)
    choices = {name: batch.choice(opinion) for name, opinion in opinions.items()}
    signals = council.weigh(batch, opinions)[0]
    filled = fill_rows(council, batch, rows, signals.best)
    return signals._asdict() | filled._asdict() | {"rivals": rivals.scope * others.any(axis=1)} | choices
