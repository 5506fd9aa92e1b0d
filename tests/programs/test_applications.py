import json

import pytest

from godel import BadInput, ProgramFailed
from godel.service import submissions
from godel.service.status import status
from godel.service.verify import verify
from godel.trials.adopter import Adopter
from tests.helpers import godel, godel_json, refusers, submit
from tests.teacher.chat_server import writer

LIST = """
def add(item):
    write("items", items() + [item])
    return len(items()) if item else [][0]

def items():
    return read("items") or []
"""
EXAMPLES = [
    {"command": "add", "arguments": {"item": "milk"}, "returns": 1},
    {"command": "items", "returns": ["milk"]},
    {"command": "add", "arguments": {"item": "quince"}, "returns": 2},
]


@pytest.fixture
def contract(tmp_path):
    (tmp_path / "c.json").write_text(json.dumps({"name": "shopping", "description": "A list.", "examples": EXAMPLES}))
    return tmp_path / "c.json"


def test_an_application_is_a_draft_until_approved_and_then_keeps_its_store(skills, store, contract):
    head = store.ledger.head()
    assert submit(store, LIST, "app", contract=contract).outcome == "pending" and store.ledger.head() == head
    assert [info.approve for info in status(store).programs] == ["godel approve 2"]
    with pytest.raises(BadInput, match="no app 'shopping' is adopted"):
        skills.run_app("shopping", "items")
    assert submissions.approve(store, "shopping").outcome == "adopted"
    assert godel_json(store.home, "app", "run", "shopping", "add", "item:=[1]")[0]["value"] == 1
    with pytest.raises(ProgramFailed, match="line 4: IndexError"):
        skills.run_app("shopping", "add", item="")
    assert skills.run_app("shopping", "items") == [[1]]
    assert "    return read" in godel(store.home, "app", "show", "shopping").stdout
    submissions.remove(store, "shopping", "app")
    assert not skills.adopted() and not status(store).programs
    Adopter(store).rollback()
    assert skills.run_app("shopping", "items") == [[1]]
    Adopter(store).rollback()
    assert not skills.adopted() and verify(store).ok


def test_one_that_fits_only_the_examples_shown_is_refused_and_cannot_be_approved(store, contract):
    line = submit(store, "def add(item): return 1\ndef items(): return ['milk']\n", "app", contract=contract)
    assert refusers(line) == ["contract"] and not status(store).programs
    assert submissions.approve(store, "2").outcome == "refused"


def test_the_model_gets_its_errors_back_and_none_of_the_examples_kept_from_it(store, contract):
    with writer(store.home, lambda messages: LIST if len(messages) > 2 else "def add(item): return True") as asked:
        assert submissions.draft_application(store, contract).outcome == "pending"
    assert len(asked) == 2 and "add(item='milk') must return 1, but: it returned true" in asked[1][-1]["content"]
    assert "quince" not in repr(asked)
    with pytest.raises(BadInput, match="did not answer"):
        submissions.draft_application(store, contract)


def test_a_model_that_repeats_itself_is_not_asked_again(store, contract):
    with writer(store.home, lambda _: "def add(item): return True") as asked:
        assert submissions.draft_application(store, contract).outcome == "refused"
    assert len(asked) == 2


def test_an_example_that_expects_null_is_checked_also_when_approved(store, contract):
    examples = [{"command": "get"}, {"command": "get", "returns": None}]
    contract.write_text(json.dumps({"name": "lookup", "description": "Finds nothing.", "examples": examples}))
    assert refusers(submit(store, "def get(): return 1", "app", contract=contract)) == ["contract"]
    assert refusers(submissions.approve(store, "lookup")) == ["contract"]


def test_no_model_is_asked_unless_configured(store, contract):
    with pytest.raises(BadInput, match=r"\[writer\]"):
        submissions.draft_application(store, contract)
