"""Texts that ask for several things, and words that a call leaves unused."""

import random
from pathlib import Path

import yaml
from common import CORPORA, Rows, godel, main, percent, report, workspace, write

from godel import Router
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.runtime.request import Request

CONNECTIVES = (" and ", " and then ", ", ")
JOINED = 1000


def joined(rows: Rows) -> list[tuple[str, list[str]]]:
    chance, made = random.Random(0), []
    for _ in range(JOINED):
        some = chance.sample(rows, chance.choice((2, 3)))
        text = some[0][0] + "".join(chance.choice(CONNECTIVES) + text for text, _ in some[1:])
        made.append((text, [label for _, label in some]))
    return made


def measure(train: Path, test: Path) -> None:
    """The same fit answers the single requests again without its `clauses` and `leftovers`."""
    rows = [(row.text, row.label) for row in read_examples([test], Columns()).rows]
    several, requests = joined(rows), [Request(text) for text, _ in rows]
    with workspace() as home:
        godel(home, "init", train)
        with Router.open(home) as router:
            together = list(zip(router.route_many(text for text, _ in several), several, strict=True))
            figures = {
                "all_routes_right": percent([call.route for call in d.calls] == labels for d, (_, labels) in together),
                "joined_and_ready": percent(d.ready for d, _ in together),
                "ready_with_a_call_lost": percent(d.ready and len(d.calls) < len(own) for d, (_, own) in together),
                "singles_split": percent(len(d.calls) > 1 for d in router.decide(requests)),
            }
            stages = router._current().model.council.stages
            for left_out in (None, "clauses", "leftovers"):
                stages.pop(left_out, None)
                pairs, name = (
                    list(zip(router.decide(requests), rows, strict=True)),
                    f"_less_{left_out}" * bool(left_out),
                )
                figures[f"right{name}"] = percent(d.route == label for d, (_, label) in pairs)
                figures[f"on_top{name}"] = percent(d.best == label for d, (_, label) in pairs)
                figures[f"ready{name}"] = percent(d.ready for d, _ in pairs)
    report("several calls", train=f"{train.parent.name}/{train.name}", **figures)


def snips(data: Path) -> None:
    measure(data / "snips/train.yml", data / "snips/test.yml")


def without_arguments(data: Path) -> None:
    for corpus in CORPORA:
        for train in ("train_10.csv", "train.csv"):
            measure(data / corpus / train, data / corpus / "test.csv")


def left_unused(_: Path) -> None:
    for language, routes in yaml.safe_load(Path(__file__).with_name("left_unused.yaml").read_bytes()).items():
        rows = {
            kind: [(text, name) for name, route in routes.items() for text in route.get(kind, ())]
            for kind in ("examples", "partial", "plain")
        }
        figures = {}
        with workspace() as home:
            godel(home, "init", write(home.parent / "examples.csv", rows.pop("examples")))
            with Router.open(home) as router:
                for name in ("ready", "ready_without"):
                    for kind, own in rows.items():
                        figures[f"{kind}_{name}"] = sum(d.ready for d in router.route_many(text for text, _ in own))
                    for stage in ("clauses", "leftovers"):
                        router._current().model.council.stages.pop(stage, None)
        report("left unused", language=language, **{kind: len(own) for kind, own in rows.items()}, **figures)


if __name__ == "__main__":
    main(snips, without_arguments, left_unused)
