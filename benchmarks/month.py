"""A month of use, through the command line, beside a logistic probe that is retrained every night.

From `train_10.csv`; each day 250 requests of the rest of `train.csv` arrive, 20 questions get their labels, and a
night runs. The test file is only measured. Prints a line for each night; `plot_month.py` draws them.
"""

import argparse
import random
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import CORPORA, WITHOUT_DEEP, Rows, decide, godel, percent, read, report, workspace, write
from sklearn.linear_model import LogisticRegression

from godel.night.day_crew import DayCrew
from godel.night.loop import take_turns
from godel.runtime.model import Model
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.service.status import status
from godel.settings import load_settings
from godel.store import Store
from godel.store.tables.routes import all_routes

DAYS, ARRIVALS, QUESTIONS = 30, 250, 20
NONSENSE_DAYS, NONSENSE_ROWS = (8, 16, 24), 100
NONE = "(none)"
SHARED_WITH_CLINC = (
    "pin",
    "lost",
    "stolen",
    "declined",
    "exchange",
    "expire",
    "arrival",
    "delivery",
    "order",
    "not_rec",
    "not_working",
    "compromised",
)
SCENARIOS = ("clean", "wrong", "nonsense", "strangers")


class User:
    """Knows the true labels. In the scenario `wrong`, gives a random one a tenth of the time."""

    def __init__(self, data: Path, corpus: str, scenario: str) -> None:
        self.scenario, self._random = scenario, random.Random(0)
        self.start = read(data / corpus / "train_10.csv")
        rest = sorted(set(read(data / corpus / "train.csv")) - set(self.start))
        self._random.shuffle(rest)
        self._routes = sorted({label for _, label in self.start})
        self._spare, self._traffic = rest[: NONSENSE_ROWS * len(NONSENSE_DAYS)], rest[-DAYS * ARRIVALS :]
        self.strangers: list[str] = []
        if scenario == "strangers":
            self._mix_in_strangers(data, corpus)
        self._truth = {_key(text): label for text, label in (*self.start, *self._spare, *self._traffic)}

    def _mix_in_strangers(self, data: Path, corpus: str) -> None:
        """Half the traffic fits no route: it comes from the other corpus, less the routes that both have."""
        other = read(data / CORPORA[1 - CORPORA.index(corpus)] / "train.csv")
        shared = ("card", "bank", "account", "exchange") if corpus == "banking77" else SHARED_WITH_CLINC
        overlapping = {
            label for text, label in other if any(word in (label if corpus == "clinc150" else text) for word in shared)
        }
        texts = [text for text, label in other if label not in overlapping]
        self._random.shuffle(texts)
        self.strangers = [text for text, _ in read(data / "clinc150/oos_test.csv")]
        self._traffic[::2] = [(text, NONE) for text in texts[: len(self._traffic[::2])]]

    def arrivals(self, day: int) -> list[str]:
        return [text for text, _ in self._traffic[(day - 1) * ARRIVALS : day * ARRIVALS]]

    def label(self, texts: list[str]) -> Rows:
        slips = [self.scenario == "wrong" and self._random.random() < 0.1 for _ in texts]
        return [
            (text, self._random.choice(self._routes) if slip else self._truth[_key(text)])
            for text, slip in zip(texts, slips, strict=True)
        ]

    def nonsense(self, day: int) -> Rows:
        if self.scenario != "nonsense" or day not in NONSENSE_DAYS:
            return []
        batch = self._spare[NONSENSE_DAYS.index(day) :: len(NONSENSE_DAYS)]
        return [(text, random.Random(text).choice(self._routes)) for text, _ in batch]


def _key(text: str) -> str:
    return " ".join(text.casefold().split())


def retrained(model: Model, user: User, test: Rows) -> Iterator[float]:
    """Each night's accuracy of a probe (C = 30) on the same encoder, given 20 labels a day for random requests."""
    rows, vectors = user.start, model.encode([text for text, _ in user.start], 2)
    test_vectors = model.encode([text for text, _ in test], 2)
    for day in range(DAYS + 1):
        if day:
            new = user.label(user.arrivals(day)[:QUESTIONS]) + user.nonsense(day)
            rows, vectors = rows + new, np.vstack([vectors, model.encode([text for text, _ in new])])
        probe = LogisticRegression(C=30, max_iter=300).fit(vectors, [label for _, label in rows])
        # As for godel, accuracy is that of the best real route.
        best = probe.classes_[
            np.where(probe.classes_ == NONE, -np.inf, probe.decision_function(test_vectors)).argmax(1)
        ]
        yield percent((best == [label for _, label in test]).tolist())


def month(data: Path, corpus: str, scenario: str, settings: str, ray: bool, with_peer: bool) -> None:
    user, test = User(data, corpus, scenario), read(data / corpus / "test.csv")
    with workspace(settings) as home:
        godel(home, "init", data / corpus / "train_10.csv")
        encoded: dict[object, np.ndarray] = {}
        with Store(home) as store:
            peer = retrained(Model(store.in_force(), store.artefacts.get), User(data, corpus, scenario), test)
        for day in range(DAYS + 1):
            events = _a_day(home, user, day, ray) if day else {}
            right = _accuracy(home, test, encoded)
            if user.strangers and day in (0, DAYS):
                events["strangers_refused"] = percent(
                    not d.route for d in decide(home, [(t, NONE) for t in user.strangers])
                )
            report(
                "month",
                corpus=corpus,
                scenario=scenario,
                day=day,
                godel=right,
                retrained=next(peer) if with_peer else None,
                **events,
            )
        report("verify", **godel(home, "verify").output[0])


def _accuracy(home: Path, test: Rows, encoded: dict[object, np.ndarray]) -> float:
    """Of `best`. The test file is encoded again only when the encoders change."""
    with Store(home) as store:
        model, routes = Model(store.in_force(), store.artefacts.get), all_routes(store.db)
    texts, encoders = [text for text, _ in test], model.variant.encoders
    if encoders not in encoded:
        encoded[encoders] = model.encode(texts, 2)
    best = weigh(model, Terms(routes), texts, encoded[encoders]).answers.best.tolist()
    return percent(routes[route].name == label for route, (_, label) in zip(best, test, strict=True))


def _a_day(home: Path, user: User, day: int, ray: bool) -> dict[str, object]:
    requests = home.parent / "requests.txt"
    requests.write_text("\n".join(" ".join(text.split()) for text in user.arrivals(day)), encoding="utf-8")
    godel(home, "observe", requests)
    questions = godel(home, "review", "--count", QUESTIONS).output
    labels = user.label([question["text"] for question in questions]) + user.nonsense(day)
    godel(home, "add", write(home.parent / f"day {day}.csv", labels))
    with Store(home) as store:
        start, written = time.perf_counter(), store.ledger.lines(last=1)[0].number
        if ray:
            godel(home, "night", "--now")
        else:
            take_turns(DayCrew(store, load_settings(home)), lambda event: None)
        seconds = time.perf_counter() - start
        lines, state = [line.model_dump() for line in store.ledger.lines()[written:]], status(store)
    return {
        "adopted": [line["axis"] for line in lines if line["outcome"] == "adopted" and line["axis"] != "refit"],
        "refit": next((line["outcome"] for line in lines if line["axis"] == "refit"), None),
        "trials": len(lines),
        "pending": state.pending and f"{state.pending.axis}: {state.pending.standing}",
        "disagreements": sum(question["kind"] == "disagreement" for question in questions),
        "live": state.live and state.live.accuracy.model_dump(),
        "held": state.held_for_review,
        "seconds": round(seconds),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds clinc150/ and banking77/")
    parser.add_argument("--corpus", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--scenario", nargs="+", choices=SCENARIOS, default=SCENARIOS)
    parser.add_argument("--without-deep", action="store_true", help="rest the deep axis, as on a plain install")
    parser.add_argument("--without-ray", action="store_true", help="take the same turns by plain calls")
    parser.add_argument("--without-peer", action="store_true", help="leave out the retrained probe")
    arguments = parser.parse_args()
    settings = WITHOUT_DEEP if arguments.without_deep else ""
    for scenario in arguments.scenario:
        for corpus in arguments.corpus:
            month(
                arguments.data,
                corpus,
                scenario,
                settings,
                ray=not arguments.without_ray,
                with_peer=not arguments.without_peer,
            )
