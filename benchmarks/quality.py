"""Accuracy, calibration and abstention on CLINC150 and BANKING77. The test files decide nothing."""

import random
from pathlib import Path

import numpy as np
from common import (
    CORPORA,
    WITHOUT_DEEP,
    Rows,
    accuracy,
    adoptions,
    decide,
    godel,
    main,
    percent,
    read,
    report,
    workspace,
    write,
)

from godel import Router
from godel.runtime.model import Model
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.store import Store
from godel.store.tables.routes import all_routes

PLAIN_RECIPE = '[recipe]\nregularisation = 10\nrule = "majority"\n'


def calibration_error(home: Path, rows: Rows) -> float:
    """Over 15 bins of equal width."""
    decisions = decide(home, rows)
    confidence = np.array([decision.confidence for decision in decisions])
    right = np.array([decision.best == label for decision, (_, label) in zip(decisions, rows, strict=True)])
    gaps = np.bincount(np.minimum((confidence * 15).astype(int), 14), right - confidence)
    return round(float(np.abs(gaps).sum() / len(rows)), 4)


def day_zero(data: Path) -> None:
    for corpus in CORPORA:
        test = read(data / corpus / "test.csv")
        for train in ("train_10.csv", "train.csv"):
            with workspace() as home:
                init = godel(home, "init", data / corpus / train, "--test", data / corpus / "test.csv")
                figures = {"accuracy": accuracy(home, test), "ece": calibration_error(home, test)}
                if corpus == "clinc150":
                    answers = zip(decide(home, test), test, strict=True)
                    figures["in_scope_right"] = percent(d.route == label for d, (_, label) in answers)
                    strangers = decide(home, read(data / corpus / "oos_test.csv"))
                    figures["out_of_scope_refused"] = percent(d.route is None for d in strangers)
                report("day zero", corpus=corpus, train=train, init_seconds=round(init.seconds, 1), **figures)


def near_misses(data: Path) -> None:
    """A third of BANKING77's routes are left out of training, and their test requests count as out of scope."""
    test = read(data / "banking77/test.csv")
    for train in ("train_10.csv", "train.csv"):
        rows = read(data / "banking77" / train)
        for seed in range(3):
            labels = sorted({label for _, label in rows})
            unknown = set(random.Random(seed).sample(labels, round(len(labels) / 3)))
            with workspace() as home:
                kept = write(home.parent / "kept.csv", (row for row in rows if row[1] not in unknown))
                godel(home, "init", kept)
                decisions, scope = decide(home, test), _scope_scores(home, [text for text, _ in test])
            right = np.array([d.best == label for d, (_, label) in zip(decisions, test, strict=True)])
            stranger = np.array([label in unknown for _, label in test])
            default = percent(np.where([d.route is not None for d in decisions], right, stranger).tolist())
            best = max(percent(np.where(scope >= t, right, stranger).tolist()) for t in np.linspace(0, 1, 501))
            report("near misses", train=train, seed=seed, default=default, best_threshold=best)


def _scope_scores(home: Path, texts: list[str]) -> np.ndarray:
    with Store(home) as store:
        model, terms = Model(store.in_force(), store.artefacts.get), Terms(all_routes(store.db))
    return weigh(model, terms, texts, model.encode(texts, threads=2)).signals.scope


def one_night(data: Path) -> None:
    for corpus in CORPORA:
        _night_on_everything(data / corpus, "one night", WITHOUT_DEEP)


def plain_recipe(data: Path) -> None:
    _night_on_everything(data / "clinc150", "plain recipe", PLAIN_RECIPE + WITHOUT_DEEP)


def _night_on_everything(corpus: Path, check: str, settings: str) -> None:
    test = read(corpus / "test.csv")
    with workspace(settings) as home:
        godel(home, "init", corpus / "train.csv", "--test", corpus / "test.csv")
        before = accuracy(home, test)
        night = godel(home, "night", "--now", watch_memory=True)
        report(
            check,
            corpus=corpus.name,
            before=before,
            after=accuracy(home, test),
            ece=calibration_error(home, test),
            trials=len(night.output) - 1,
            adopted=adoptions(night),
            seconds=round(night.seconds),
            gigabytes=round(night.peak_gigabytes, 2),
        )


def until_rest(data: Path) -> None:
    """Every axis under `fast`. Then the profile becomes `accurate`, and the encoder axis takes its turns."""
    for corpus in CORPORA:
        test = read(data / corpus / "test.csv")
        with workspace() as home:
            godel(home, "init", data / corpus / "train.csv", "--test", data / corpus / "test.csv")
            for profile, only in (("fast", []), ("accurate", ["--axis", "encoder"])):
                (home / "godel.toml").write_text(f'profile = "{profile}"\n')
                night = godel(home, "night", "--now", *only, watch_memory=True)
                for line in night.output[:-1]:
                    if line["axis"] in ("deep", "encoder"):
                        report(
                            "trial",
                            axis=line["axis"],
                            time=line["time"],
                            reasons=[v["reason"] for v in line["verdicts"]],
                        )
                figures = {"seconds": round(night.seconds), "gigabytes": round(night.peak_gigabytes, 2)}
                adopted, right = adoptions(night), accuracy(home, test)
                report("until rest", corpus=corpus, profile=profile, accuracy=right, adopted=adopted, **figures)


def true_labels(data: Path) -> None:
    """30 refits of 20 true labels each, from 10-shot: by `add`, and by `teach`, which also makes them goals."""
    for corpus in CORPORA:
        start, test = read(data / corpus / "train_10.csv"), read(data / corpus / "test.csv")
        rest = random.Random(0).sample(sorted(set(read(data / corpus / "train.csv")) - set(start)), 600)
        for way in ("add", "teach"):
            with workspace() as home:
                godel(home, "init", data / corpus / "train_10.csv")
                outcomes = [_refit(home, start, rest[day : day + 20], way) for day in range(0, 600, 20)]
                refused = outcomes.count("refused")
                report("true labels", corpus=corpus, way=way, refused=refused, accuracy=accuracy(home, test))


def _refit(home: Path, start: Rows, labels: Rows, way: str) -> str:
    if way == "teach":
        with Router.open(home) as router:
            for text, label in labels:
                router.teach(text, label)
    # `add --now` runs the same refit panel as a night does. A known row adds nothing.
    file = write(home.parent / "labels.csv", labels if way == "add" else start[:1])
    return str(godel(home, "add", file, "--now").output[0]["refit"]["outcome"])


if __name__ == "__main__":
    main(day_zero, near_misses, one_night, plain_recipe, until_rest, true_labels)
