"""A year of use, by plain calls on a simulated clock. Prints the kilobytes of each part of the workspace by quarter.

Each day brings logged requests, corrections and a night. Then `verify` runs, and the router is rolled back to each
quarter's end and compared with its answers of that day.
"""

import argparse
import random
from collections import Counter
from contextlib import nullcontext
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from common import WITHOUT_DEEP, read, report, workspace, write

from godel import Router
from godel.night.day_crew import DayCrew
from godel.service import nights
from godel.service.create import create
from godel.service.verify import verify
from godel.store import Store
from godel.trials.adopter import Adopter
from tests.tiny import tiny_encoder

SETTINGS = WITHOUT_DEEP + "[traffic]\nlog_requests = true\nmost_requests = 1000\n"  # Full by the first quarter's end.
REQUESTS_A_DAY = 20
FIRST_NIGHT = datetime(2026, 1, 1, 3)


def kilobytes(store: Store) -> dict[str, int]:
    lines = store.ledger.lines()
    variants = [store.artefacts.variant(line.variant) for line in lines if line.moves_head]
    kinds = {digest: "other artefacts" for variant in variants for digest in variant.artefacts()}
    kinds |= {line.evidence: "evidence" for line in lines}
    for variant in variants:
        kinds |= {variant.weights: "weights", variant.decisions: "decisions"}
        kinds |= dict.fromkeys(variant.prototype_blocks or (), "prototypes")
        kinds |= {digest: "encoders" for encoder in variant.encoders for digest in encoder.artefacts()}
    sizes: Counter[str] = Counter()
    for path in filter(Path.is_file, store.home.rglob("*")):
        name = path.name.partition("-")[0] if path.parent == store.home else kinds.get(path.name, "pending or stray")
        sizes[name] += path.stat().st_size
    return {name: round(size / 1000) for name, size in (*sorted(sizes.items()), ("all", sizes.total()))}


def a_night(store: Store, day: int) -> None:
    moment = (FIRST_NIGHT + timedelta(days=day)).astimezone().isoformat()
    with (
        patch("godel.trials.adopter.now", lambda: moment),
        patch("godel.service.nights.now", lambda: moment),
        patch("godel.actors.launch.ray_crew", lambda _, settings, *__, **___: nullcontext(_Crew(store, settings))),
        nights.night(store, skip_gate=True) as night,
    ):
        if night.failures:
            raise SystemExit(night.night.reason)


class _Crew(DayCrew):
    dashboard = None


def year(data: Path, routes: int, examples: int, days: int, corrections: int, real_encoder: bool) -> None:
    chance, rows = random.Random(0), read(data / "clinc150/train.csv")
    chance.shuffle(rows)
    labels = chance.sample(sorted({label for _, label in rows}), routes)
    start = [row for label in labels for row in [row for row in rows if row[1] == label][:examples]]
    spare = sorted({row for row in rows + read(data / "clinc150/test.csv") if row[1] in labels} - set(start))
    chance.shuffle(spare)
    probes = [spare.pop()[0] for _ in range(100)]
    with workspace(SETTINGS) as home:
        encoder = None if real_encoder else tiny_encoder(home.parent / "model")
        create(home, [write(home.parent / "start.csv", start)], encoder=encoder)
        with Store(home) as store, Router.open(home, log_requests=False) as router:
            answers = {}
            for day in range(days + 1):
                if day:
                    with Router.open(home) as logging:
                        logging.route_many(text for text, _ in chance.sample(rows, REQUESTS_A_DAY))
                    for _ in range(corrections):
                        router.teach(*spare.pop())
                    a_night(store, day)
                if day in [days * quarter // 4 for quarter in range(5)]:
                    answers.setdefault(router.variant, (store.ledger.lines(1)[0].number, router.route_many(probes)))
                    refits = [line.outcome for line in store.ledger.lines() if line.axis == "refit"]
                    report("kilobytes", day=day, refits=Counter(refits), **kilobytes(store))
            report("verify", **verify(store).model_dump())
            for variant, (line, earlier) in answers.items():
                if variant != router.variant:
                    Adopter(store).rollback(line)
                    report("rollback", line=line, same_answers=router.route_many(probes) == earlier)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds clinc150/")
    parser.add_argument("--routes", type=int, default=6)
    parser.add_argument("--examples", type=int, default=20, help="of each route, on day 0")
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--corrections", type=int, default=1, help="a day")
    parser.add_argument("--real-encoder", action="store_true", help="in place of the tests' tiny one")
    year(**vars(parser.parse_args()))
