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
from godel.judges.evidence import Evidence
from godel.parts.crossfit import cross_fit
from godel.parts.dataset import FITS, Dataset
from godel.parts.decisions import Decisions
from godel.parts.runner import ThreadRunner
from godel.parts.workbench import Workbench
from godel.runtime.calibration import Calibration
from godel.runtime.council import Council
from godel.runtime.model import Model
from godel.runtime.terms import Answers, Terms
from godel.service import edit
from godel.service.nights import refit_now
from godel.service.review import Review
from godel.store import Store
from godel.store.tables.examples import training_examples
from godel.store.tables.imports import all_imports
from godel.store.tables.routes import all_routes
from godel.texts import text_key
from godel.trials.comparison import Comparison
from tests.promises.years import LABELS_A_DAY, pairs_of, simulated_year, year

YEARS, NIGHTS, REAL_CORPORA, SEEDS, AUDIT_ROWS = 1000, 365, 15, 31, 60
paired.sign_test = cache(paired.sign_test)  # The same few tallies come up a million times.


def _report(check: str, years: list[dict[str, set[int]]], **about: object) -> None:
    shares = {gate: percent(bool(adopted[gate]) for adopted in years) for gate in years[0]}
    report(check, **about, years=len(years), **shares)


def simulated(_: Path) -> None:
    chance = np.random.default_rng(0)
    for size, audit_rows in ((1, 0), (10, 0), (1, 5)):
        years = [simulated_year(chance, NIGHTS, size, audit_rows) for _ in range(YEARS)]
        _report("simulated", years, family_size=size, audit_rows_a_day=audit_rows)


class _Seeded(NamedTuple):
    decisions: Decisions
    answers: Answers
    """Of its fit on all folds, to the rows that the corpus left out."""


def _use(store: Store, drawn: Rows, traffic: Rows, chance: np.random.Generator) -> None:
    """A shuffled file that is held, and enough audit rows to set the thresholds."""
    texts, labels = zip(*drawn, strict=True)
    edit.add(store, [write(store.home.parent / "shuffled.csv", zip(texts, chance.permutation(labels), strict=True))])
    edit.observe(store, write(store.home.parent / "traffic.csv", traffic))
    truth = {text_key(text): label for text, label in traffic}
    for question in Review(store).questions(4 * AUDIT_ROWS):
        if question.kind == "audit":
            edit.teach(store, question.text, truth[text_key(question.text)])
    refit_now(store)
    assert [one.state for one in all_imports(store.db)] == ["learned", "held"]


def _seeded_models(store: Store, unseen: Rows, vectors: np.ndarray, chance: np.random.Generator) -> Iterator[_Seeded]:
    """Cross-fits of the day-0 recipe that differ in the seed of their examples' weights."""
    examples, variant, runner = training_examples(store.db), store.in_force(), ThreadRunner(available_cpus())
    rows, terms = Dataset.of(examples, []), Terms(all_routes(store.db))
    seen = [{"encoder": Workbench(store, runner).vectors(variant.encoders, rows.all_texts)}] * len(FITS)
    for _ in range(SEEDS):
        seeded = replace(rows, weights=chance.exponential(size=len(examples)))
        fit = cross_fit(variant.recipe, examples, seeded, seen, runner, store.cache)
        council = Council(variant.recipe, variant.stages, fit.weights)
        signals, _ = council.weigh(council.batch([text for text, _ in unseen], {"encoder": vectors}))
        yield _Seeded(fit.decisions, terms.apply(Calibration.from_weights(fit.weights).lean(signals)))


def real_models(data: Path) -> None:
    """Each of the models of a corpus is in force for one year, in which the others come as candidates, shuffled.

    Another seed gives a model that is truly a little better or worse. The rows that the corpus left out say which,
    and are the traffic from which a pending trial draws its labels.
    """
    rows, chance, years, gains = read(data / "banking77/train.csv"), np.random.default_rng(0), [], []
    labels, vectors, flukes = np.array([label for _, label in rows]), None, {"best": [], "route": []}
    for _ in range(REAL_CORPORA):
        drawn = np.concatenate([chance.choice(np.flatnonzero(labels == one), 10, False) for one in np.unique(labels)])
        traffic, rest = np.split(chance.permutation(np.setdiff1d(np.arange(len(rows)), drawn)), [2 * AUDIT_ROWS])
        with workspace() as home:
            godel(home, "init", write(home.parent / "drawn.csv", (rows[at] for at in drawn)))
            with Store(home) as store:
                if vectors is None:
                    model = Model(store.in_force(), store.artefacts.get)
                    vectors = model.encode([text for text, _ in rows], available_cpus())
                _use(store, [rows[at] for at in drawn], [rows[at] for at in traffic], chance)
                models = list(_seeded_models(store, [rows[at] for at in rest], vectors[rest], chance))
                terms = Terms(all_routes(store.db))
        ids = {route.name: id for id, route in terms.routes.items()}
        truth = np.array([ids[label] for label in labels[rest]])
        for first in models:
            others = [models[at] for at in chance.permutation(SEEDS) if models[at] is not first]
            gained = {
                name: [
                    (getattr(one.answers, name) == truth).astype(int) - (getattr(first.answers, name) == truth)
                    for one in others
                ]
                for name in flukes
            }
            bets = [
                gain[one.answers.best != first.answers.best] for gain, one in zip(gained["best"], others, strict=True)
            ]
            compared = (Comparison.out_of_fold(first.decisions, other.decisions, terms) for other in others)
            adopted = year(
                (Evidence(pairs=one.served(), rankings=one.ranked()) for one in compared),
                lambda night, bets=bets: chance.choice(bets[night], LABELS_A_DAY).tolist(),
            )
            years.append(adopted)
            for name, found in flukes.items():
                found.append(
                    {gate: {at for at in nights if gained[name][at].sum() <= 0} for gate, nights in adopted.items()}
                )
            gains += [100 * gained["route"][night].mean() for night in adopted["godel"]]
    _report("real models, any adoption", years, nights=SEEDS - 1, mean_gain_of_godels=round(np.mean(gains), 2))
    for name, found in flukes.items():
        _report(f"real models, an adoption whose `{name}` is no better", found, nights=SEEDS - 1)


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
