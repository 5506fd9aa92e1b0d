"""How often a year of candidates that are no better sees an adoption, and how large a true gain is adopted.

A simulated router gets a sixth of the families right by the toss of a coin, and the rest always, so two of them
disagree on 8%. The router in force keeps its tosses all year: that is one body of evidence.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from common import godel, main, percent, report, workspace

from godel.axes import SLOTS
from godel.corpus.examples import training_examples
from godel.judges import judge, paired
from godel.judges.betting import betting
from godel.judges.evidence import Evidence, Pairs
from godel.judges.statistics import CHI_SQUARED_NEEDED, Tally
from godel.night.budget import level_for, pending_level
from godel.night.measure import pair
from godel.night.pending import Pending, promise
from godel.night.workbench import Workbench
from godel.store import Store
from godel.training.crossfit import FITS, cross_fit
from godel.training.dataset import Dataset
from godel.training.runner import ThreadRunner

YEARS, NIGHTS, EXAMPLES, TOSSED_SHARE, LABELS_A_DAY = 1000, 365, 1000, 0.16, 20
AXES = [axis for axis in SLOTS if axis.claims_improvement]
GATES = ("godel", "higher accuracy wins", "χ² alone")
paired.sign_test = cache(paired.sign_test)  # The same few tallies come up a million times.


def _pairs(size: int, *columns: np.ndarray) -> Pairs:
    """`columns` give right before and after, then confident before and after, for each family."""
    rows = [np.repeat(column, size).tolist() for column in (np.arange(len(columns[0])), *columns)]
    names = ("family", "right_before", "right_after", "confident_before", "confident_after")
    return Pairs.model_construct(text=rows[0], taken_by_new_routes=0, **dict(zip(names, rows, strict=True)))


def _year(candidates: Iterator[Pairs], labels: Callable[[], list[int]]) -> set[str]:
    """The gates that adopted something. Judges that could only add a refusal are taken to agree."""
    adopted, trials, pending, pendings = set(), Counter[str](), None, 0
    for night, pairs in enumerate(candidates):
        axis, tally = AXES[night % len(AXES)], Tally.of(pairs)
        adopted |= {GATES[1]} if tally.net > 0 else set()
        adopted |= {GATES[2]} if tally.net > 0 and tally.chi_squared >= CHI_SQUARED_NEEDED else set()
        if pending:
            pending = replace(pending, bets=pending.bets + labels())
            if pending.is_over:
                adopted |= {"godel", "by betting"} if betting(pending.bets, pending.level).passed else set()
                pending = None
        evidence = Evidence.model_construct(pairs=pairs, level=level_for(axis, trials))
        trials[axis.name] += 1
        if all(judge(name, evidence).passed for name in axis.panel if name in ("paired", "no_harm", "calibration")):
            adopted.add("godel")
        elif "paired" in axis.panel and (promised := promise(SimpleNamespace(evidence=evidence))):
            level = pending_level(pendings)
            if pending is None or pending.gives_way_to(promised, level):
                pending, pendings = Pending(SimpleNamespace(level=level), "", "", promised, []), pendings + 1
    return adopted


def _report(check: str, years: list[set[str]], **about: object) -> None:
    shares = {gate: percent(gate in adopted for adopted in years) for gate in (*GATES, "by betting")}
    report(check, **about, years=len(years), **shares)


def simulated(_: Path) -> None:
    chance = np.random.default_rng(0)

    def labels() -> list[int]:
        # Each night's refit changes the candidate: it is as good as the router in force, or at times a little worse.
        wins = chance.choice([0.4, 0.4, 0.4, 0.38])
        return chance.choice([1, -1, 0], LABELS_A_DAY, p=[wins, 0.8 - wins, 0.2]).tolist()

    for size in (1, 10):
        families = round(TOSSED_SHARE * EXAMPLES / size)

        def candidates(size: int = size, families: int = families) -> Iterator[Pairs]:
            right, confident = chance.random((2, NIGHTS + 1, families)) < 0.5
            return (_pairs(size, right[0], right[n], confident[0], confident[n]) for n in range(1, NIGHTS + 1))

        _report("simulated", [_year(candidates(), labels) for _ in range(YEARS)], family_size=size)


def real_models(data: Path) -> None:
    """Forty cross-fits of one recipe that differ in the seed of their examples' weights. Each is in force once."""
    with workspace() as home:
        godel(home, "init", data / "banking77/train_10.csv")
        with Store(home) as store:
            examples, variant, runner = training_examples(store.db), store.in_force(), ThreadRunner(2)
            rows, fits = Dataset.of(examples, []), []
            vectors = [Workbench(store, runner).dataset_vectors(variant.encoders, examples, rows)] * len(FITS)
            for seed in range(40):
                seeded = replace(rows, weights=np.random.default_rng(seed).exponential(size=len(examples)))
                fits.append(cross_fit(variant.recipe, examples, seeded, vectors, runner, store.cache).decisions)
    chance = random.Random(0)
    years = [
        _year((pair(first, other) for other in fits if other is not first), lambda: chance.choices([1, -1], k=20))
        for first in fits
    ]
    _report("real models", years, nights=len(fits) - 1)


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
                adopted.append(percent(paired.paired(_pairs(1, ~a, a, a, a), level).passed for a in changes))
            plot.plot(gains, adopted, style, color=colour, label=f"{examples:,} examples, level {level}")
            report("power", examples=examples, level=level, points_for_80=round(np.interp(80, adopted, gains), 1))
    plot.set(xlabel="true gain in accuracy, points", ylabel="adopted, %")
    plot.legend(frameon=False, fontsize="small")
    figure.savefig("power.png", dpi=110)


if __name__ == "__main__":
    main(simulated, real_models, power)
