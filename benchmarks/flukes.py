"""How often a year of candidates that are no better sees an adoption, and how large a true gain is adopted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import Rows, godel, main, percent, read, report, workspace, write

from godel.cpus import available_cpus
from godel.judges import paired
from godel.parts.crossfit import cross_fit
from godel.parts.dataset import FITS, Dataset
from godel.parts.decisions import Decisions
from godel.parts.runner import ThreadRunner
from godel.parts.workbench import Workbench
from godel.runtime.council import Council
from godel.runtime.model import Model
from godel.store import Store
from godel.store.tables.examples import training_examples
from godel.store.tables.routes import all_routes
from tests.promises.years import LABELS_A_DAY, pairs_of, simulated_year, year

YEARS, NIGHTS, REAL_CORPORA, SEEDS = 1000, 365, 15, 31
paired.sign_test = cache(paired.sign_test)  # The same few tallies come up a million times.


def _report(check: str, years: list[dict[str, set[int]]], **about: object) -> None:
    shares = {gate: percent(bool(adopted[gate]) for adopted in years) for gate in years[0]}
    report(check, **about, years=len(years), **shares)


def simulated(_: Path) -> None:
    chance = np.random.default_rng(0)
    for size in (1, 10):
        _report("simulated", [simulated_year(chance, NIGHTS, size) for _ in range(YEARS)], family_size=size)


class _Seeded(NamedTuple):
    decisions: Decisions
    best: np.ndarray
    """The answers of its fit on all folds to the rows that the corpus left out."""
    right: np.ndarray


def _seeded_models(home: Path, unseen: Rows, vectors: np.ndarray, chance: np.random.Generator) -> Iterator[_Seeded]:
    """Cross-fits of the day-0 recipe that differ in the seed of their examples' weights."""
    with Store(home) as store:
        examples, variant, runner = training_examples(store.db), store.in_force(), ThreadRunner(available_cpus())
        rows, ids = Dataset.of(examples, []), {route.name: id for id, route in all_routes(store.db).items()}
        seen = [{"encoder": Workbench(store, runner).vectors(variant.encoders, rows.all_texts)}] * len(FITS)
        for _ in range(SEEDS):
            seeded = replace(rows, weights=chance.exponential(size=len(examples)))
            fit = cross_fit(variant.recipe, examples, seeded, seen, runner, store.cache)
            council = Council(variant.recipe, variant.stages, fit.weights)
            best = council.weigh(council.batch([text for text, _ in unseen], {"encoder": vectors}))[0].best
            yield _Seeded(fit.decisions, best, best == [ids[label] for _, label in unseen])


def real_models(data: Path) -> None:
    """Each of the models of a corpus is in force for one year, in which the others come as candidates, shuffled.

    Another seed gives a model that is truly a little better or worse. The rows that the corpus left out say which,
    and are the traffic from which a pending trial draws its labels.
    """
    rows, chance, years, flukes, gains = read(data / "banking77/train.csv"), np.random.default_rng(0), [], [], []
    labels, vectors = np.array([label for _, label in rows]), None
    for _ in range(REAL_CORPORA):
        drawn = np.concatenate([chance.choice(np.flatnonzero(labels == one), 10, False) for one in np.unique(labels)])
        rest = np.setdiff1d(np.arange(len(rows)), drawn)
        with workspace() as home:
            godel(home, "init", write(home.parent / "drawn.csv", (rows[at] for at in drawn)))
            if vectors is None:
                with Store(home) as store:
                    model = Model(store.in_force(), store.artefacts.get)
                vectors = model.encode([text for text, _ in rows], available_cpus())
            models = list(_seeded_models(home, [rows[at] for at in rest], vectors[rest], chance))
        for first in models:
            others = [models[at] for at in chance.permutation(SEEDS) if models[at] is not first]
            bets = [(other.right.astype(int) - first.right)[other.best != first.best] for other in others]
            adopted = year(
                (pair(first.decisions, other.decisions) for other in others),
                lambda night, bets=bets: chance.choice(bets[night], LABELS_A_DAY).tolist(),
            )
            years.append(adopted)
            flukes.append(
                {gate: {night for night in nights if bets[night].sum() <= 0} for gate, nights in adopted.items()}
            )
            gains += [100 * bets[night].sum() / len(rest) for night in adopted["godel"]]
    _report("real models, any adoption", years, nights=SEEDS - 1, mean_gain_of_godels=round(np.mean(gains), 2))
    _report("real models, an adoption that is no better", flukes, nights=SEEDS - 1)


def power(_: Path) -> None:
    """Writes power.png into the current folder."""
    from matplotlib import pyplot

    chance, gains = np.random.default_rng(0), np.arange(0, 6.01, 0.25)
    figure, plot = pyplot.subplots(figsize=(7, 3.4), layout="constrained")
    for colour, examples in (("C0", 500), ("C1", 5000), ("C2", 15000)):
        for style, level in (("-", 0.016), ("--", 0.002)):
            adopted = []
            for gain in gains / 100:
                counts = chance.multinomial(examples, [(0.08 + gain) / 2, (0.08 - gain) / 2, 0.92], 200)
                changes = (np.repeat([True, False], count[:2]) for count in counts)
                adopted.append(percent(paired.paired(pairs_of(1, ~a, a, a, a), level).passed for a in changes))
            plot.plot(gains, adopted, style, color=colour, label=f"{examples:,} examples, level {level}")
            report("power", examples=examples, level=level, points_for_80=round(np.interp(80, adopted, gains), 1))
    plot.set(xlabel="true gain in accuracy, points", ylabel="adopted, %")
    plot.legend(frameon=False, fontsize="small")
    figure.savefig("power.png", dpi=110)


if __name__ == "__main__":
    main(simulated, real_models, power)
