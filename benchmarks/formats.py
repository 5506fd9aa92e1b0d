"""Routers from other programs' real files, in the data folder's formats/. The requests are model-written."""

import json
import math
import re
from collections import Counter
from pathlib import Path

from common import Rows, decide, godel, main, percent, read, report, workspace

from godel.formats import read_examples
from godel.formats.columns import Columns

HERE = Path(__file__).parent
TOOLS = "formats/mcp/github_tools.json"
UNRELATED = [(text, "") for text in (HERE.parent / "tests/data/unrelated.txt").read_text("utf-8").splitlines()[1:]]


def requests(name: str) -> Rows:
    return [(row.text, row.label) for row in read_examples([HERE / name], Columns()).rows]


def every_file(data: Path) -> None:
    for folder in sorted((data / "formats").iterdir()):
        with workspace() as home:
            (intake,) = godel(home, "init", folder).output
            (again,) = godel(home, "add", folder).output
            report(
                "format",
                folder=folder.name,
                read=sum(file["examples"] for file in intake["files"]),
                added=intake["added"],
                repeats=intake["known"],
                left_out=Counter(row["reason"] for row in intake["left_out"]),
                routes=len(intake["new_routes"]),
                out_of_fold=intake["line"]["summary"]["top_accuracy"],
                added_again=again["added"],
            )


def one_route(data: Path) -> None:
    rows = requests("programming_requests.csv")
    with workspace() as home:
        godel(home, "init", data / "formats/semantic-router/default.json")
        answered = [(label, d.route is not None) for d, (_, label) in zip(decide(home, rows), rows, strict=True)]
        report(
            "one route",
            programming_accepted=percent(yes for label, yes in answered if label == "programming"),
            others_refused=percent(not yes for label, yes in answered if label != "programming"),
            clinc150_refused=percent(d.route is None for d in decide(home, read(data / "clinc150/test.csv"))),
        )


def bm25(documents: dict[str, str], request: str) -> list[str]:
    """Names, best first. Okapi's usual constants: k1 = 1.5 and b = 0.75."""

    def words(text: str) -> list[str]:
        return [word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", text.lower())]

    bags = {name: Counter(words(text)) for name, text in documents.items()}
    usual_length = sum(bag.total() for bag in bags.values()) / len(bags)
    scores = dict.fromkeys(bags, 0.0)
    for word in words(request):
        holders = sum(word in bag for bag in bags.values())
        rarity = math.log(1 + (len(bags) - holders + 0.5) / (holders + 0.5))
        for name, bag in bags.items():
            scores[name] += rarity * 2.5 * bag[word] / (bag[word] + 1.5 * (0.25 + 0.75 * bag.total() / usual_length))
    return sorted(scores, key=scores.get, reverse=True)


def ranks(rankings: list[list[str]], rows: Rows) -> dict[str, float]:
    pairs = list(zip(rankings, rows, strict=True))
    return {f"top_{k}": percent(label in ranking[:k] for ranking, (_, label) in pairs) for k in (1, 5)}


def tools(data: Path) -> None:
    rows = requests("github_requests.csv")
    definitions = json.loads((data / TOOLS).read_text("utf-8"))["tools"]
    described = {t["name"]: f"{t['name']} {t['annotations']['title']} {t['description']}" for t in definitions}
    derived = dict.fromkeys(described, "")
    for row in read_examples([data / TOOLS], Columns()).rows:
        derived[row.label] += f" {row.text}"
    for name, documents in (("BM25 on descriptions", described), ("BM25 on godel's derived examples", derived)):
        report("tools", router=name, requests=len(rows), **ranks([bm25(documents, text) for text, _ in rows], rows))
    larger = ("--profile", "accurate", "--encoder", "sentence-transformers/all-mpnet-base-v2")
    for name, options in (("godel", ()), ("godel with all-mpnet-base-v2", larger)):
        with workspace() as home:
            godel(home, "init", data / TOOLS, *options)
            decisions = decide(home, rows)
            report(
                "tools",
                router=name,
                **ranks([[d.best, *(other.route for other in d.alternatives)] for d in decisions], rows),
                answered=percent(d.route is not None for d in decisions),
                answers_right=percent(
                    d.route == label for d, (_, label) in zip(decisions, rows, strict=True) if d.route
                ),
                unrelated_refused=percent(d.route is None for d in decide(home, UNRELATED)),
            )


if __name__ == "__main__":
    main(every_file, one_route, tools)
