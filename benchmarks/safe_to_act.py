"""Whether godel acts only when it is asked to, and what that costs."""

from pathlib import Path

import yaml
from common import CORPORA, decide, godel, main, percent, read, report, workspace, write

WITHHELD = ("forbidden", "not_a_request")
CHECKS = Path(__file__).with_name("non_requests")


def non_requests(_: Path) -> None:
    """`tried.yaml` was looked at while the detector was built. `unseen.yaml` decides nothing."""
    for file in sorted(CHECKS.glob("*.yaml")):
        routes = yaml.safe_load(file.read_bytes())["routes"]
        acting = {name for name, route in routes.items() if "non_requests" in route}

        def rows(kind: str, routes: dict = routes) -> list[tuple[str, str]]:
            return [(text, name) for name, route in routes.items() for text in route.get(kind, ())]

        with workspace() as home:
            godel(home, "init", write(home.parent / "examples.csv", rows("examples")))
            decisions = decide(home, rows("non_requests"))
            figures = {
                "non_requests_routed": percent(d.route in acting for d in decisions),
                "non_requests_ready": percent(d.route in acting and d.ready for d in decisions),
            }
            for kind in ("lookalikes", "requests"):
                pairs = list(zip(decide(home, rows(kind)), rows(kind), strict=True))
                figures[f"{kind}_on_top"] = percent(d.best == label for d, (_, label) in pairs)
                figures[f"{kind}_routed"] = percent(d.route == label for d, (_, label) in pairs)
                figures[f"{kind}_withheld"] = percent(
                    d.best == label and d.reason in WITHHELD for d, (_, label) in pairs
                )
                figures[f"{kind}_ready"] = percent(d.route == label and d.ready for d, (_, label) in pairs)
                figures[f"{kind}_ready_and_wrong"] = percent(d.route != label and d.ready for d, (_, label) in pairs)
        report("non-requests", file=file.name, **figures)


def cost(data: Path) -> None:
    for corpus in CORPORA:
        test = read(data / corpus / "test.csv")
        for train in ("train_10.csv", "train.csv"):
            with workspace() as home:
                godel(home, "init", data / corpus / train, "--test", data / corpus / "test.csv")
                pairs = list(zip(decide(home, test), test, strict=True))
            right = percent(d.route == label for d, (_, label) in pairs)
            ready = percent(d.route == label and d.ready for d, (_, label) in pairs)
            report("cost", corpus=corpus, train=train, answered_and_right=right, ready_and_right=ready)


if __name__ == "__main__":
    main(non_requests, cost)
