"""Months in which half the traffic fits no route: do the live intervals hold the truth, and do audit rows help?

Each run draws 25 routes of a corpus, with ten examples each. The other routes' requests, and CLINC150's out-of-scope
ones, are its strangers. Each day 250 requests arrive, some of them often, 20 questions of `review` get their labels,
and the router is refitted. The truth is measured on requests that arrive later. The traffic is worded as in the corpus,
or as in a chat window. RUNS and SEED choose the runs.
"""

import os
import random
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import numpy as np
from common import CORPORA, Rows, main, percent, read, report, restyled, workspace, write

from godel import Router
from godel.night.day_crew import DayCrew
from godel.runtime.stages.encoder import Encoder
from godel.service import edit
from godel.service.create import create
from godel.service.evaluate import evaluate
from godel.service.nights import refit_now
from godel.service.review import Review
from godel.service.status import status
from godel.settings import Settings
from godel.store import Store
from godel.store.tables.state import note_edit
from godel.texts import text_key

RUNS, SEED = int(os.environ.get("RUNS", 8)), int(os.environ.get("SEED", 0))
ROUTES, DAYS, ARRIVALS, QUESTIONS, LATER = 25, 30, 250, 20, 4000
COMMON_REQUESTS, SHARE_OF_COMMON_REQUESTS = 20, 0.2
NONE = "(none)"
_VECTORS: dict[str, np.ndarray] = {}
_encode = Encoder.encode


def _encode_once(encoder: Encoder, texts: Sequence[str], threads: int = 1) -> np.ndarray:
    """Every run has the same encoder, and meets the same texts."""
    if new := [text for text in texts if text not in _VECTORS]:
        _VECTORS.update(zip(new, _encode(encoder, new, threads), strict=True))
    return np.array([_VECTORS[text] for text in texts])


def _traffic(data: Path, corpus: str, chance: random.Random) -> tuple[Rows, Rows]:
    """The seed examples, and requests that are all drawn alike."""
    start = read(data / corpus / "train_10.csv")
    routes = set(chance.sample(sorted({label for _, label in start}), ROUTES))
    rest = {" ".join(text.casefold().split()): label for text, label in read(data / corpus / "train.csv")}
    rest |= dict.fromkeys((text for text, _ in read(data / "clinc150/oos_train.csv")), NONE)
    seeds = {" ".join(text.casefold().split()) for text, _ in start}
    inside = [(text, label) for text, label in rest.items() if label in routes and text not in seeds]
    outside = [(text, NONE) for text, label in rest.items() if label not in routes]
    common = chance.sample(inside, COMMON_REQUESTS // 2) + chance.sample(outside, COMMON_REQUESTS // 2)
    shares = [SHARE_OF_COMMON_REQUESTS, *[(1 - SHARE_OF_COMMON_REQUESTS) / 2] * 2]
    kinds = chance.choices([common, inside, outside], shares, k=DAYS * ARRIVALS + LATER)
    return [row for row in start if row[1] in routes], [chance.choice(kind) for kind in kinds]


def _month(data: Path, corpus: str, style: str, seed: int) -> dict[str, object]:
    start, traffic = _traffic(data, corpus, random.Random(seed))
    if style == "chat":
        traffic = [(restyled(text, random.Random(text)), label) for text, label in traffic]
    truth, refused, held = {text_key(text): label for text, label in start + traffic}, 0, {}
    with workspace() as home:
        create(home, [write(home.parent / "seed.csv", start)])
        later = write(home.parent / "later.csv", traffic[-LATER:])
        with Store(home) as store, Router(home) as router:
            for day in range(1, DAYS + 1):
                edit.observe(store, write(home.parent / "day.csv", traffic[(day - 1) * ARRIVALS : day * ARRIVALS]))
                for question in Review(store).questions(QUESTIONS):
                    router.teach(question.text, truth[text_key(question.text)])
                refused += sum(line.outcome == "refused" for line in refit_now(store))
                if day in (10, DAYS):
                    state, true = status(store), evaluate(store, [later])
                    for name in ("accuracy", "coverage", "precision"):
                        share = getattr(state.live, name)
                        held[f"{name} on day {day}"] = share.low <= getattr(true, name) <= share.high
            without = _without_audit_rows(store, later)
    figures = {"live": state.live.accuracy.value, "true": true.accuracy, "on_examples": state.out_of_fold.accuracy}
    return (
        figures
        | held
        | {
            "refused": refused,
            "without": without.accuracy,
            "precision": true.precision,
            "precision_without": without.precision,
        }
    )


def _without_audit_rows(store: Store, later: Path):
    """The same examples, with thresholds as if there were too few audit rows. It is put in force unjudged."""
    note_edit(store.db, needs_refit=True)
    crew = DayCrew(store, Settings())
    with patch("godel.parts.crossfit.AUDIT_ROWS_FOR_THRESHOLDS", 10**9):
        trial = crew.propose(crew.plan("refit").turn)
    crew.conclude(trial, [verdict.but(passed=True) for verdict in crew.judge(trial)])
    return evaluate(store, [later])


def months(data: Path) -> None:
    with patch.object(Encoder, "encode", _encode_once):
        for style, corpus in product(("chat", "corpus"), CORPORA):
            runs = []
            for seed in range(SEED, SEED + RUNS):
                runs.append(_month(data, corpus, style, seed))
                report("month", corpus=corpus, style=style, seed=seed, **runs[-1])
            means = {name: round(mean(float(run[name]) for run in runs), 4) for name in runs[0]}
            report(
                "months",
                corpus=corpus,
                style=style,
                runs=RUNS,
                audit_rows_win=percent(r["true"] > r["without"] for r in runs),
                **means,
            )


if __name__ == "__main__":
    main(months)
