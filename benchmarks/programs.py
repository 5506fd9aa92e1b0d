"""What programs cost, and what the composer makes of CLINC150 and BANKING77."""

import statistics
import time
from pathlib import Path

import numpy as np
from common import CORPORA, accuracy, godel, main, read, report, workspace

from godel.demo.episodes import install_tools, record_episodes
from godel.night.day_crew import DayCrew
from godel.programs.composer import compose
from godel.programs.mistakes import Answered
from godel.runtime.model import Model
from godel.runtime.stages.core import Voter
from godel.runtime.terms import Terms
from godel.runtime.variant import Saved
from godel.runtime.weigh import weigh
from godel.sandbox.program import Program
from godel.settings import load_settings
from godel.store import Store
from godel.store.tables.routes import all_routes


def _longest_core(rows: list[tuple[str, str]], routes: dict[str, int]) -> Program:
    """With every example taken for a mistake, the composer writes all the rules that it may."""
    source = compose([Answered(text, label, None, at) for at, (text, label) in enumerate(rows)])
    source = source.replace("\n", "\n    its_shapes, is_negated = shapes(text), negated(text)\n", 1)
    return Program(kind="core", name="longest", source=source, author="godel", routes=routes)


def votes(data: Path) -> None:
    rows = read(data / "clinc150/train.csv")
    texts = [text for text, _ in rows]
    with workspace() as home:
        godel(home, "init", data / "clinc150/train_10.csv")
        with Store(home) as store:
            core, plain = _longest_core(rows, dict(store.db.execute("SELECT name, id FROM routes"))), store.in_force()
            saved, terms = (
                Saved(serving=(store.artefacts.put(core.encoded()),), artefacts=()),
                Terms(all_routes(store.db)),
            )
            voting = plain.but(saved=plain.saved | {"core": saved}, stages=(*plain.stages, "core"))
            models = [Model(variant, store.artefacts.get) for variant in (plain, voting)]
    times: list[list[float]] = [[], []]
    for at, text in enumerate(texts[::5]):
        for side in (at % 2, 1 - at % 2):
            start = time.perf_counter()
            weigh(models[side], terms, [text])
            times[side].append(time.perf_counter() - start)
    without, with_core = (1000 * statistics.median(side) for side in times)
    start, council = time.perf_counter(), models[0].council
    cast = Voter(core, council.routes).votes(texts, council.real_routes)
    report(
        "votes",
        rules=core.source.count("return") - 1,
        request_ms=round(without, 3),
        a_vote_adds_ms=round(with_core - without, 3),
        votes=len(cast),
        cast=int(np.sum(cast >= 0)),
        seconds_with_start_up=round(time.perf_counter() - start, 2),
    )


def skill_panel(data: Path) -> None:
    """Compiling, the runs, the judges and the adoption."""
    with workspace() as home:
        godel(home, "init", data / "banking77/train_10.csv")
        install_tools(home)
        with Store(home) as store:
            record_episodes(store)
            crew, start = DayCrew(store, load_settings(home)), time.perf_counter()
            line = crew.take(crew.plan("skill").turn)
            report("skill panel", outcome=line.outcome, seconds=round(time.perf_counter() - start, 3))
        run = godel(home, "skill", "run", line.proposal, "about=wifi")
        report("godel skill run", seconds=round(run.seconds, 2))


def composer(data: Path) -> None:
    for corpus in CORPORA:
        for train in ("train_10.csv", "train.csv"):
            with workspace() as home:
                godel(home, "init", data / corpus / train, "--test", data / corpus / "test.csv")
                night = godel(home, "night", "--now", "--axis", "core")
                report(
                    "composer",
                    corpus=corpus,
                    train=train,
                    outcomes=[line["outcome"] for line in night.output[:-1]],
                    rules=godel(home, "core", "show", 2).output[0]["source"].count("return") - 1,
                    reasons=[verdict["reason"] for verdict in night.output[0]["verdicts"][:2]],
                    accuracy=accuracy(home, read(data / corpus / "test.csv")),
                    seconds=round(night.seconds),
                )


if __name__ == "__main__":
    main(votes, skill_panel, composer)
