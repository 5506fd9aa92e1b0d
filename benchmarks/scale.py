"""Time and memory up to 150,000 examples and 1,000 routes.

The corpus is made for its size alone: each route is an intent of CLINC150 or BANKING77 together with a place.
"""

import random
from collections import defaultdict
from itertools import islice, product
from pathlib import Path

from common import CORPORA, WITHOUT_DEEP, Rows, godel, main, read, report, workspace, write
from speed import python_api

_PLACES = ("in Lisbon", "at the office", "for the shop", "on the farm", "at school")
_OPENINGS = ("", "hello,", "quick one:", "listen,", "sorry,", "right,", "so", "okay,")
_EXAMPLES_OF_A_ROUTE = 150


def _corpus(data: Path, routes: int) -> Rows:
    by_intent = defaultdict(list)
    for text, label in (row for corpus in CORPORA for row in read(data / corpus / "train.csv")):
        by_intent[label].append(text)
    return [
        (f"{opening} {text} {place}", f"{intent} {place}")
        for intent, place in islice(product(by_intent, _PLACES), routes)
        for opening, text in random.Random(0).sample(list(product(_OPENINGS, by_intent[intent])), _EXAMPLES_OF_A_ROUTE)
    ]


def _measure(data: Path, routes: int) -> None:
    rows, test = _corpus(data, routes), [text for text, _ in read(data / "clinc150/test.csv")]
    with workspace(WITHOUT_DEEP) as home:
        init = godel(home, "init", write(home.parent / "rows.csv", rows), watch_memory=True)
        size = {"routes": routes, "examples": len(rows)}
        report("init", **size, seconds=round(init.seconds), gigabytes=round(init.peak_gigabytes, 2))
        night = godel(home, "night", "--now", watch_memory=True)
        ending = night.output[-1]["night"]
        report("night", **size, seconds=round(night.seconds), gigabytes=round(night.peak_gigabytes, 2), **ending)
        report("python", **size, **python_api(home, test, rows[0][1]), status_s=round(godel(home, "status").seconds, 2))


def tenth(data: Path) -> None:
    _measure(data, 100)


def whole(data: Path) -> None:
    _measure(data, 1000)


if __name__ == "__main__":
    main(tenth, whole)
