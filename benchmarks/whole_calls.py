"""Whole calls on SNIPS and Restaurants-8k: arguments, what is ready, a night, and speed."""

import json
import os
import statistics
import time
from pathlib import Path

from common import adoptions, godel, main, peer, report, workspace, write

from godel import Router
from godel.formats import read_examples
from godel.formats.columns import Columns

FIGURES = ("argument_f1", "whole_call", "accuracy", "coverage", "precision")


def figures(home: Path, test: Path) -> dict[str, float | None]:
    (scores,) = godel(home, "eval", test).output
    return {name: scores[name] and round(100 * scores[name], 2) for name in FIGURES}


def snips(data: Path) -> None:
    for name in ("train_10", "train_70", "train"):
        with workspace() as home:
            seconds = round(godel(home, "init", data / f"snips/{name}.yml").seconds, 1)
            report(f"snips/{name}.yml", init_seconds=seconds, **figures(home, data / "snips/test.yml"))


def restaurants(data: Path) -> None:
    """Scored here, since `godel eval` leaves out the arguments of the few rows whose marks overlap."""
    rows = list(map(json.loads, (data / "restaurants8k/test.jsonl").read_text(encoding="utf-8").splitlines()))
    after = [{"route": row["label"], "missing": row["asked"]} if row.get("asked") else None for row in rows]
    for name in ("train_512", "train"):
        with workspace() as home:
            seconds = round(godel(home, "init", data / f"restaurants8k/{name}.jsonl").seconds, 1)
            with Router.open(home) as router:
                decisions = router.route_many([row["text"] for row in rows], after=after)
        found = {(at, one.entity, one.start, one.end) for at, own in enumerate(decisions) for one in own.entities}
        marked = {
            (at, one["entity"], one["start"], one["end"]) for at, row in enumerate(rows) for one in row["entities"]
        }
        f1 = round(200 * len(found & marked) / (len(found) + len(marked)), 2)
        report(f"restaurants8k/{name}.jsonl", init_seconds=seconds, argument_f1=f1)


def night(data: Path) -> None:
    """The deep axis alone. Set PROFILE=accurate for the other profile."""
    with workspace() as home:
        godel(home, "init", data / "snips/train.yml", "--profile", profile := os.environ.get("PROFILE", "fast"))
        run = godel(home, "night", "--now", "--axis", "deep")
        scores = figures(home, data / "snips/test.yml")
        report(f"snips after a night, {profile}", minutes=round(run.seconds / 60), adopted=adoptions(run), **scores)


def speed(data: Path) -> None:
    """Each request goes to the routers in turn, so that both meet the same machine."""
    rows = {name: read_examples([data / f"snips/{name}.yml"], Columns()).rows for name in ("train", "test")}
    with workspace() as whole, workspace() as plain:
        bare = plain.parent / "routes.jsonl"
        bare.write_text("".join(json.dumps({"text": row.text, "label": row.label}) + "\n" for row in rows["train"]))
        godel(whole, "init", data / "snips/train.yml")
        godel(plain, "init", bare)
        times: dict[str, list[float]] = {"with_arguments": [], "without": []}
        with Router.open(whole) as first, Router.open(plain) as second:
            for row in rows["test"]:
                for router, taken in zip((first, second), times.values(), strict=True):
                    start = time.perf_counter()
                    router.route(row.text)
                    taken.append(1000 * (time.perf_counter() - start))
        test = write(plain.parent / "test.csv", [(row.text, row.label) for row in rows["test"]])
        for name, taken in times.items():
            report(
                name,
                median_ms=round(statistics.median(taken), 3),
                p99_ms=round(statistics.quantiles(taken, n=100)[-1], 2),
            )
        report("Rasa's DIET", **peer("diet", (data / "snips/train_70.yml").absolute(), test))


if __name__ == "__main__":
    main(snips, restaurants, speed, night)
