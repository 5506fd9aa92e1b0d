"""On a model-written corpus in which only the shape of a number tells an order from an invoice."""

import random
import shutil
from itertools import product

import numpy as np
import pytest

from godel import BadInput, Router
from godel.axes import AXES
from godel.axes.axis import Situation
from godel.axes.turn import Proposal
from godel.night.rotation import turn_for
from godel.programs.composer import compose
from godel.programs.mistakes import Answered
from godel.runtime.stages import core as voter
from godel.runtime.stages.core import Voter
from godel.service import edit, history, submissions
from godel.service.create import create
from godel.service.status import status
from godel.service.verify import verify
from godel.store.tables.examples import training_examples
from godel.trials.adopter import Adopter
from tests.helpers import all_turns, crew_for, one_turn, program, refusers, submit, verdict, write_csv
from tests.teacher.chat_server import writer

OPENINGS = ["what about", "check", "look up", "any news on", "tell me about", "find", "show me", "I am asking about"]
ENDINGS = ["", "please", "for me", "today", "again", "now", "if you can", "when you have time", "quickly", "thanks"]
BY_SHAPE = """
def vote(text, allowed):
    return "order" if "9999-999" in shapes(text) else "invoice" if "999-9999" in shapes(text) else None
"""


def rows(seed):
    chance, made = random.Random(seed), []
    for at, (opening, ending) in enumerate(product(OPENINGS, ENDINGS)):
        for label, cut in (("order", 4), ("invoice", 3)):
            digits = str(chance.randrange(10**6, 10**7))
            made.append((f"{opening} {digits[:cut]}-{digits[cut:]} {ending}", label, at))
    return made


def accuracy(router):
    unseen = rows(seed=1)
    return np.mean([d.route == row[1] for d, row in zip(router.route_many(r[0] for r in unseen), unseen, strict=True)])


@pytest.fixture(scope="module")
def _shaped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shaped")
    create(folder / "home", [write_csv(folder / "rows.csv", rows(seed=0), ("text", "label", "family"))])
    return folder / "home"


@pytest.fixture
def home(_shaped, tmp_path):
    return shutil.copytree(_shaped, tmp_path / "home")


def test_the_composers_core_is_adopted_changes_answers_and_lasts_through_edits(store, router):
    assert accuracy(router) < 0.8 and status(store).axes["core"].startswith("unknown")
    line = one_turn(store, "core")
    assert line.outcome == "adopted", line.verdicts
    assert [v.judge for v in line.verdicts] == [
        "paired",
        "independent",
        "cheap",
        "repeats",
        "restraint",
        "goals",
        "structure",
    ]
    assert accuracy(router) > 0.97
    assert (
        "if '9999-999' in its_shapes and 'order' in allowed:"
        in submissions.describe(store, "composed", "core")[1].source
    )

    edit.rename_route(store, "order", "purchase")
    assert [refit.outcome for refit in all_turns(store, "refit")] == ["adopted"]
    assert submissions.vote(store, "check 1234-567").value == "purchase"
    texts = ["check 1234-567", "check 123-4567"]
    assert [router.route(text).route for text in texts] == ["purchase", "invoice"]
    assert router.route_many(texts) == [router.route(text) for text in texts]
    edit.declare_read_only(store, ["invoice"], True)
    assert router.route(texts[0], read_only=True).best == "invoice"
    edit.declare_read_only(store, ["invoice"], False)
    assert submissions.remove(store, "composed", "core").outcome == "removed" and not store.in_force().core
    assert not status(store).programs and "removed" in status(store).axes["core"]
    Adopter(store).rollback()
    assert router.route(texts[0]).route == "purchase"
    Adopter(store).rollback(1)
    assert not status(store).programs and verify(store).ok


def test_a_core_that_the_rule_does_not_consult_is_inert(store, router):
    assert submit(store, BY_SHAPE, "core").outcome == "adopted"
    crew, variant = crew_for(store), store.in_force()
    proposal = Proposal(name="blend", recipe=variant.recipe.but(core={"consulted": False}))
    trial = crew.propose(turn_for(store, AXES["rule"], proposal, "key", variant))
    verdicts = crew.judge(trial)
    assert not all(verdict.passed for verdict in verdicts)
    line = crew.conclude(trial, [verdict.but(passed=True) for verdict in verdicts])
    assert status(store).inert == ["core tried"] and history.public(line)["inert_core"]
    assert accuracy(router) < 0.8


@pytest.mark.parametrize(
    ("source", "judges"),
    [
        ("def vote(text, allowed):\n    return None\n", ["paired", "independent"]),
        (BY_SHAPE.replace("    return", "    for _ in range(2000): pass\n    return"), ["cheap"]),
        (BY_SHAPE.replace("    return", "    any(x == 'a' for x in {'a', 'b'})\n    return"), ["repeats"]),
    ],
    ids=["silent", "slow", "set order"],
)
def test_a_persons_core_is_judged(store, source, judges):
    assert refusers(submit(store, source, "core")) == judges


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def vote(text, allowed)\n    return None\n", "line 1: expected ':'"),
        ("def vote(text):\n    return None\n", "takes 1 positional argument"),
        ("def vote(text, allowed):\n    now()\n", "line 2: NameError: name 'now'"),
    ],
    ids=["syntax", "signature", "a power"],
)
def test_a_core_that_cannot_vote_spends_no_error_budget(store, source, cause):
    with pytest.raises(BadInput, match=cause):
        submit(store, source, "core")
    assert len(store.ledger.lines()) == 1


def test_a_cores_error_puts_no_example_in_the_ledger(store):
    line = submit(store, "def vote(text, allowed):\n    return {}[text] if 'thanks' in text else 'ordre'\n", "core")
    assert verdict(line, "repeats").reason == "line 2: KeyError (must finish twice)"
    assert b"thanks" not in line.encoded()
    assert "'thanks'" in submissions.vote(store, "thanks", "tried").failure
    assert "'ordre', which is not in `allowed`" in submissions.vote(store, "hello", "tried").failure


def test_a_pending_core_is_listed_so_and_outlasts_the_adoption_of_a_skill(store):
    crew = crew_for(store)
    core = crew.plan("core").turn.proposal
    trial = crew.propose(turn_for(store, AXES["core"], core, "key", store.in_force()).but(level=1e-300))
    assert refusers(crew.conclude(trial, crew.judge(trial))) == ["paired"]
    pending = crew.make_pending(trial)
    assert submit(store, "def run(): return 1", name="one").outcome == "adopted"
    assert [(info.name, info.state) for info in submissions.list_programs(store, "core")] == [("composed", "pending")]
    assert status(store).pending.line == pending.number


def test_no_state_lasts_between_votes():
    source = "seen = []\ndef vote(text, allowed, also=[]):\n    seen.append(1)\n    also.append(1)\n"
    core = program(source + "    return 'ab'[len(seen + also) > 2]\n", "core", routes={"a": 1, "b": 2}, vouched=True)
    assert Voter(core, np.array([1, 2])).votes(["x"] * 3, np.array([True, True])).tolist() == [0, 0, 0]


def test_a_core_that_fails_while_serving_has_no_opinion_on_that_text_alone(monkeypatch):
    monkeypatch.setattr(voter, "VOTE_LIMITS", voter.VOTE_LIMITS._replace(wall_seconds=0.5))
    source = """
    def vote(text, allowed):
        while text == "loop": pass
        return {"hang": lambda: sum(range(10**12)), "list": list, "closed": lambda: "b", "fine": lambda: "a"}[text]()
    """
    core = Voter(program(source, "core", routes={"a": 1, "b": 2}, vouched=True), np.array([1, 2]))
    allowed = np.array([True, False])
    assert core.votes(["fine", "loop", "error", "list", "closed", "fine"], allowed).tolist() == [0, -1, -1, -1, -1, 0]
    assert core.votes(["hang", "fine"], allowed).tolist() == [-1, 0]


def test_the_composer_finds_negation_and_pairs_of_words_and_no_rare_word():
    made = [
        Answered(text.format(thing), route, "on", family)
        for family, thing in enumerate(["lamp", "fan", "oven", "radio"])
        for text, route in (
            ("switch the {} on", "on"),
            ("switch the {} off", "off"),
            ("don't switch the {} on", "keep"),
        )
    ] + [Answered(f"take {n} percent off", "discount", "discount", 9) for n in range(3)]
    source = compose(made)
    assert "if is_negated and 'keep' in allowed" in source and "'off' in its_words and 'switch' in its_words" in source
    assert "lamp" not in source


def test_a_model_is_told_its_errors_and_never_sees_the_fold_that_scores_its_core(store):
    def answer(messages):
        return f"Sure:\n```python{BY_SHAPE}```" if "line 1" in messages[-1]["content"] else "I cannot ("

    with writer(store.home, answer) as asked:
        crew = crew_for(store)
        proposal = AXES["core"].proposals(Situation(store, crew._settings, store.in_force()))[1]
        line = crew.take(turn_for(store, AXES["core"], proposal, "key", store.in_force()))
    assert (line.proposal, line.outcome, len(asked)) == ("a core by m", "adopted", 12)
    for fold in range(5):
        shown = {e.fold for e in training_examples(store.db) if repr(e.text) in asked[2 * fold][1]["content"]}
        assert shown and fold not in shown
    with Router.open(store.home) as router:
        assert accuracy(router) > 0.97
