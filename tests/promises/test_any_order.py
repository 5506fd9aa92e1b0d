"""Any order of use, against a model that is a few dictionaries."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from godel import BadInput, Router
from godel.service import edit, erasure, imports
from godel.service.export import as_json_lines
from godel.service.rollback import roll_back
from godel.service.verify import verify
from godel.store import Store
from tests.helpers import SMALL, crew_for, write_csv

TEXTS = st.sampled_from([text for text, _ in SMALL[::7]] + [f"zq{letter} will it rain" for letter in "abc"])
PROBES = [f"{text} now" for text, _ in SMALL[::3]]


class Workspace(RuleBasedStateMachine):
    def __init__(self, template):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir="."))
        home = shutil.copytree(template, self.folder / "home")
        self.store, self.router = Store(home), Router(home)
        self.names = {label: label for _, label in SMALL}
        """Each route's name now, by its first."""
        self.rows = {1: list(SMALL)}
        """What each import gave, less what was forgotten."""
        self.taught, self.forgotten, self.answers, self.files = {}, set(), {}, 0
        self.lineage = [self.router.variant]

    @property
    def labels(self):
        left_out = {info.number for info in imports.list_imports(self.store) if info.state in ("held", "refused")}
        rows = {row for number, rows in self.rows.items() if number not in left_out for row in rows}
        return {row for row in rows if row[0] not in self.taught} | self.taught.items()

    def teardown(self):
        self.router.close()
        self.store.close()

    @rule(text=TEXTS, route=st.sampled_from(sorted({label for _, label in SMALL})))
    def teach(self, text, route):
        self.router.teach(text, self.names[route])
        self.taught[text] = route
        self.forgotten.discard(text)

    @rule(text=TEXTS, route=st.sampled_from(sorted({label for _, label in SMALL})))
    def add(self, text, route):
        self.files += 1
        intake = edit.add(self.store, [write_csv(self.folder / f"{self.files}.csv", [(text, self.names[route])])])
        self.rows[intake.imports[0]] = [] if text in self.forgotten else [(text, route)]

    @precondition(lambda self: len(self.rows) > 1)
    @rule(data=st.data())
    def undo(self, data):
        number = data.draw(st.sampled_from(list(self.rows)[1:]))
        imports.undo(self.store, number)
        del self.rows[number]

    @rule(text=TEXTS)
    def forget(self, text):
        others = {other for rows in self.rows.values() for other, _ in rows} | self.taught.keys()
        if text not in others | self.forgotten:
            with pytest.raises(BadInput):
                erasure.forget(self.store, text)
            return
        erasure.forget(self.store, text)
        self.lineage[-1] = self.router.variant  # Its stand-in, if it was fitted on the text.
        self.taught.pop(text, None)
        self.rows = {number: [row for row in rows if row[0] != text] for number, rows in self.rows.items()}
        self.forgotten.add(text)
        files = [path for path in self.store.home.rglob("*") if path.is_file()]
        assert any(text in other for other in others - {text}) or not any(
            text.encode() in f.read_bytes() for f in files
        )

    @rule(route=st.sampled_from(sorted({label for _, label in SMALL})))
    def rename(self, route):
        edit.rename_route(self.store, self.names[route], f"{self.names[route]}_x")
        self.names[route] += "_x"

    @rule(turns=st.integers(1, 2))
    def night(self, turns):
        crew = crew_for(self.store)
        for _ in range(turns):
            if (turn := crew.plan(None).turn) and crew.take(turn).outcome == "adopted":
                self.lineage.append(self.router.variant)
                self.answers_stay_those_of_their_variant()

    @precondition(lambda self: self.lineage[1:])
    @rule()
    def rollback(self):
        _, stand_in = roll_back(self.store)
        self.lineage.pop()
        if stand_in:
            self.lineage[-1] = stand_in.variant[:12]

    @rule()
    def verify(self):
        assert verify(self.store).problems == []

    @invariant()
    def the_corpus_is_the_models(self):
        exported = [json.loads(line) for line in as_json_lines(self.store).splitlines()]
        expected = [(text, self.names[route]) for text, route in self.labels]
        assert sorted((row["text"], row["label"]) for row in exported) == sorted(expected)
        assert all(self.router.route(text).route == self.names[route] for text, route in self.taught.items())

    @invariant()
    def answers_stay_those_of_their_variant(self):
        first = {now: first for first, now in self.names.items()}
        answers = [(first.get(d.route), first[d.best], d.confidence) for d in self.router.route_many(PROBES)]
        assert self.router.variant == self.lineage[-1]
        assert self.answers.setdefault(self.router.variant, answers) == answers


def test_any_order_of_use_agrees_with_the_model(_tiny):
    run_state_machine_as_test(lambda: Workspace(_tiny), settings=settings(max_examples=8, stateful_step_count=16))
