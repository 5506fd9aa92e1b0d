"""What an example that only an agent's call vouches for may be trusted with."""

import pytest

from godel.corpus import candidates
from godel.parts.decisions import Decisions
from godel.service import edit
from godel.service.nights import refit_now
from godel.store.tables import questions
from godel.store.tables.examples import Origin, all_examples
from godel.store.tables.routes import all_routes
from godel.store.tables.texts import store_text
from tests.helpers import write_csv

TEXT = "sort out order 17"


def add(store, text, route):
    with store.writing():
        candidates.add_candidate(store.db, text, route)


def labels(store, text=TEXT):
    return [(example.route, example.origin) for example in all_examples(store.db) if example.text == text]


def label_by(way, store, tmp_path, text, route):
    name = all_routes(store.db)[route].name
    if way == "add":
        edit.add(store, [write_csv(tmp_path / "more.csv", [(text, name)])])
    else:
        getattr(edit, way)(store, text, name)


def test_it_is_trained_on_but_never_scored(store):
    before = Decisions.decode(store.artefacts.get(store.in_force().decisions))
    add(store, TEXT, 1)
    assert [line.outcome for line in refit_now(store)] == ["adopted"]
    after = Decisions.decode(store.artefacts.get(store.in_force().decisions))
    assert len(after.example) == len(before.example) + 1
    assert after.example[after.scored].tolist() == before.example.tolist()


@pytest.mark.parametrize("way", ["add", "teach", "pin"])
def test_it_gives_way_to_a_users_label_whichever_came_first(store, tmp_path, way):
    add(store, TEXT, 1)
    label_by(way, store, tmp_path, TEXT, 2)
    labelled = labels(store)
    assert all(route == 2 for route, _ in labelled)
    add(store, TEXT, 1)
    add(store, "sort out order 18", 1)
    assert labels(store) == labelled and not labels(store, "sort out order 18")


def test_it_answers_no_open_question(store):
    questions.ask(store.db, store_text(store.db, TEXT), questions.Kind.UNSURE)
    add(store, TEXT, 1)
    assert not labels(store)


def test_a_family_has_one_and_a_route_a_bounded_number(store, monkeypatch):
    monkeypatch.setattr(candidates, "MOST_CANDIDATES_OF_A_ROUTE", 2)
    for text, route in [(TEXT, 2), (TEXT, 1), (TEXT, 1), ("sort out order 18", 1), ("second", 1), ("third", 1)]:
        add(store, text, route)
    assert [(e.text, e.route) for e in all_examples(store.db) if e.origin == Origin.CALL] == [(TEXT, 1), ("second", 1)]
