"""Spoilt and good files, added to ten examples a route of each corpus and to the demo's corpus.

A file is added as `godel add --now` does, and then a night runs, by plain calls and with the deep axis resting.
`cost` is the fall in the test accuracy of `best`, in points. SEED draws other files, and NIGHT=0 skips the nights.
"""

import os
import random
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from common import CORPORA, WITHOUT_DEEP, Rows, main, percent, read, report, restyled, write

from godel.corpus.terms import terms_of
from godel.demo.corpus import requests
from godel.night.day_crew import DayCrew
from godel.night.loop import take_turns
from godel.runtime.model import Model
from godel.runtime.weigh import weigh
from godel.service import edit, imports
from godel.service.create import create
from godel.service.nights import refit_now
from godel.settings import load_settings
from godel.store import Store

NONE = "(none)"
SEED, NIGHT = int(os.environ.get("SEED", 0)), os.environ.get("NIGHT") != "0"
SCRATCH = TemporaryDirectory()
VECTORS: dict[tuple[str, ...], object] = {}


@dataclass(frozen=True)
class Corpus:
    name: str
    start: Rows
    more: Rows
    """True labels for other requests."""
    test: Rows
    talk: list[str]
    strangers: list[str]
    """Two sets of unrelated talk: one to add, and one to measure refusals on."""

    @property
    def routes(self) -> list[str]:
        return sorted({label for _, label in self.start} - {NONE})


@cache
def corpora(data: Path) -> list[Corpus]:
    talk, strangers = ([text for text, _ in read(data / f"clinc150/oos_{name}.csv")] for name in ("train", "test"))
    found = []
    for name in CORPORA:
        start = read(data / name / "train_10.csv")
        more = sorted(set(read(data / name / "train.csv")) - set(start))
        found.append(Corpus(name, start, more, read(data / name / "test.csv"), talk, strangers))
    start, more, test = (
        [(request.text, request.label or NONE) for request in requests(part, fillings)]
        for part, fillings in ((slice(0, 10), 1), (slice(10, 20), 4), (slice(20, 26), 3))
    )
    return [*found, Corpus("demo", start, more, [row for row in test if row[1] != NONE], talk, strangers)]


class Case:
    """A workspace that was made from `start`."""

    def __init__(self, store: Store, corpus: Corpus, check: str) -> None:
        self.store, self.corpus, self.check, self.chance = store, corpus, check, random.Random(SEED)
        self.seed_file, self._files = store.home.parent / "seed.csv", 0
        self.before = self.figures()

    def figures(self, names: dict[str, str] | None = None) -> dict[str, float]:
        """`names` gives the labels under which a route's test rows count as right."""
        model = Model(self.store.in_force(), self.store.artefacts.get)
        terms, test = terms_of(self.store.db, load_settings(self.store.home)), self.corpus.test
        texts = (*(text for text, _ in test), *self.corpus.strangers)
        if texts not in VECTORS:
            VECTORS[texts] = model.encode(texts, 2)
        answers, named = weigh(model, terms, texts, VECTORS[texts]).answers, {0: NONE}
        named |= {id: (names or {}).get(route.name, route.name) for id, route in terms.routes.items()}
        best, route = ([named[id] for id in column.tolist()] for column in (answers.best, answers.route))
        return {
            "accuracy": percent(one == label for one, (_, label) in zip(best, test, strict=False) if label != NONE),
            "served": percent(one == label for one, (_, label) in zip(route, test, strict=False)),
            "refusals": percent(one == NONE for one in route[len(test) :]),
        }

    def add(self, rows: Rows, file: Path | None = None) -> imports.ImportInfo:
        self._files += 1
        (number,) = edit.add(self.store, [write(file or self.seed_file.with_stem(str(self._files)), rows)]).imports
        return self.refit(number)

    def refit(self, number: int) -> imports.ImportInfo:
        refit_now(self.store)
        return imports.describe_import(self.store, number)

    def tell(self, info: imports.ImportInfo, *, then_good: bool = True, **more: object) -> None:
        line = self.store.ledger.line(info.line) if info.line else None
        if NIGHT:
            take_turns(DayCrew(self.store, load_settings(self.store.home)), lambda event: None)
        after = self.figures()
        if then_good:
            good = [row for row in self.chance.sample(self.corpus.more, 100) if row[1] in self.known_routes()]
            more["then_a_good_file"] = self.add(good).state
        report(
            self.check,
            corpus=self.corpus.name,
            state=info.state,
            refused_by=[verdict.judge for verdict in line.verdicts if not verdict.passed] if line else [],
            surprising=line and line.held,
            cost=round(self.before["accuracy"] - after["accuracy"], 2),
            refusals=[self.before["refusals"], after["refusals"]],
            **more,
        )
        if os.environ.get("REASONS") and line:
            print(*(f"    {one.judge}: {one.reason}" for one in line.verdicts[:5]), *info.causes, sep="\n")

    def known_routes(self) -> set[str]:
        return {route.name for route in edit.list_routes(self.store) if route.examples}


@contextmanager
def case(corpus: Corpus, check: str, start: Rows | None = None) -> Iterator[Case]:
    rows, folder = start or corpus.start, Path(SCRATCH.name)
    template = folder / str(hash(tuple(rows)))
    write(folder / "seed.csv", rows)
    if not template.exists():
        create(template, [folder / "seed.csv"])
        (template / "godel.toml").write_text(WITHOUT_DEEP)
    shutil.rmtree(folder / "home", ignore_errors=True)
    with Store(shutil.copytree(template, folder / "home")) as store:
        yield Case(store, corpus, check)


def on_each_corpus(check: Callable[[Corpus], None]) -> Callable[[Path], None]:
    def run(data: Path) -> None:
        for corpus in corpora(data):
            check(corpus)

    run.__name__ = check.__name__
    return run


def by_route(rows: Rows) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for text, label in rows:
        texts[label].append(text)
    return texts


def some_of_each(corpus: Corpus, routes: list[str], count: int, chance: random.Random) -> Rows:
    texts = by_route(corpus.more)
    return [(text, route) for route in routes for text in chance.sample(texts[route], min(count, len(texts[route])))]


@on_each_corpus
def shuffled(corpus: Corpus) -> None:
    with case(corpus, "the same file, shuffled") as one:
        labels = one.chance.sample([label for _, label in corpus.start], len(corpus.start))
        one.tell(one.add(list(zip((text for text, _ in corpus.start), labels, strict=True)), one.seed_file))


@on_each_corpus
def relabelled(corpus: Corpus) -> None:
    for accepted in (False, True):
        with case(corpus, f"30 rows relabelled{', and accepted' * accepted}") as one:
            rows, changed = list(corpus.start), []
            for at in one.chance.sample(range(len(rows)), 30):
                rows[at] = rows[at][0], one.chance.choice([route for route in corpus.routes if route != rows[at][1]])
                changed.append(rows[at])
            info = one.add(rows, one.seed_file)
            shown = len(info.contradictions)
            if accepted:
                info = one.refit(imports.accept(one.store, info.number).number)
            one.tell(info, contradictions_shown=shown)


@on_each_corpus
def capitalised(corpus: Corpus) -> None:
    with case(corpus, "capitalised labels") as one:
        rows = some_of_each(corpus, corpus.routes, 10, one.chance)
        info = one.add([(text, label.replace("_", " ").title()) for text, label in rows])
        one.tell(info, new_routes=len(edit.list_routes(one.store)) - len(corpus.routes))


@on_each_corpus
def new_names(corpus: Corpus) -> None:
    for count in (len(corpus.routes), 5, 1):
        with case(corpus, f"new names for {count} old routes") as one:
            rows = some_of_each(corpus, one.chance.sample(corpus.routes, count), 10, one.chance)
            info = one.add([(text, f"intent_{corpus.routes.index(label)}") for text, label in rows])
            merges = [command.split()[3:] for command in info.commands if "routes merge" in command]
            right = sum(corpus.routes[int(new.removeprefix("intent_"))] == old for new, old in merges)
            one.tell(info, merges_suggested=len(merges), rightly=right)


@on_each_corpus
def unrelated_talk(corpus: Corpus) -> None:
    for label in ("an old route", "a new route"):
        with case(corpus, f"unrelated talk under {label}") as one:
            name = one.chance.choice(corpus.routes) if label == "an old route" else "other_things"
            one.tell(one.add([(text, name) for text in corpus.talk]))


@on_each_corpus
def true_traffic(corpus: Corpus) -> None:
    """A third of the routes are unknown to the router, and their requests are its near misses."""
    chance = random.Random(SEED)
    unknown = set(chance.sample(corpus.routes, len(corpus.routes) // 3))
    start = [row for row in corpus.start if row[1] not in unknown]

    def traffic(rows: Rows, talk: list[str], count: int) -> Rows:
        inside = chance.sample([row for row in rows if row[1] not in (*unknown, NONE)], count // 2)
        outside = chance.sample([text for text, label in rows if label in unknown], count // 3)
        outside += chance.sample(talk, count // 6)
        return [(restyled(text, chance), label) for text, label in (*inside, *((text, NONE) for text in outside))]

    rows, later = (
        traffic(corpus.more, corpus.talk, 300),
        traffic(corpus.test, corpus.strangers, 300 if len(corpus.test) < 1000 else 2400),
    )
    corpus = Corpus(corpus.name, start, corpus.more, later, corpus.talk, corpus.strangers)
    with case(corpus, "", start + rows) as both:
        at_once = both.before
    with case(corpus, "300 rows of true traffic") as one:
        info = one.add(rows)
        one.tell(info, added=one.figures(), by_init=at_once)


@on_each_corpus
def new_routes(corpus: Corpus) -> None:
    chance = random.Random(SEED)
    new = set(chance.sample(corpus.routes, 20))
    start, rows = ([row for row in corpus.start if (row[1] in new) == is_new] for is_new in (False, True))
    victim, old = chance.choice(sorted(set(corpus.routes) - new)), sorted(set(corpus.routes) - new)
    others = [route for route in old if route != victim]
    scrambles = {
        "": [],
        ", and an old one's rows relabelled": [(text, chance.choice(others)) for text in by_route(start)[victim]],
        ", and an old one given other routes' requests": [
            (text, victim) for text, _ in chance.sample([row for row in corpus.more if row[1] in others], 20)
        ],
        ", and an old one's requests given to another": [
            (text, others[0]) for text, _ in some_of_each(corpus, [victim], 20, chance)
        ],
    }
    for words, scrambled in scrambles.items():
        with case(corpus, f"twenty new routes{words}", start) as one:
            one.tell(one.add(rows + scrambled))


@on_each_corpus
def split(corpus: Corpus) -> None:
    with case(corpus, "a route split in two, and accepted") as one:
        route = one.chance.choice(corpus.routes)
        moved = set(by_route(corpus.start)[route][::2])
        first = one.add(
            [(text, "second_half" if text in moved else label) for text, label in corpus.start], one.seed_file
        )
        info = one.refit(imports.accept(one.store, first.number).number)
        one.tell(info, before_accept=first.state, learned="second_half" in one.known_routes())


@on_each_corpus
def true_labels(corpus: Corpus) -> None:
    with case(corpus, "30 files of 20 true labels") as one:
        rows = one.chance.sample(corpus.more, min(600, len(corpus.more)))
        added = [one.add(rows[day::30]) for day in range(30)]
        refusers = [v.judge for info in added for v in one.store.ledger.line(info.line).verdicts if not v.passed]
        report(one.check, corpus=corpus.name, states=Counter(info.state for info in added), refused_by=refusers)


if __name__ == "__main__":
    main(shuffled, relabelled, capitalised, new_names, unrelated_talk, true_traffic, new_routes, split, true_labels)
