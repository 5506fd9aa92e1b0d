"""Imports that wait, are held or are accepted."""

import pytest

from godel.corpus.imports import examples_with
from godel.service import edit, imports
from godel.store.tables.examples import Origin, all_examples
from godel.store.tables.imports import State
from tests.corpus.by_hand import FIRST, add, corpus, labels, names, row, states, tool, write


@pytest.mark.parametrize("state", [State.HELD, State.REFUSED])
def test_an_import_that_is_left_out_changes_nothing_and_blocks_nothing(one, state):
    before = corpus(one)
    rows = row("red", "wash", description="Washes", read_only="yes"), row("mop", "wash", godel_exact="goal")
    add(one, "a.json", *rows, sync=True, state=state)
    assert corpus(one) == before
    add(one, "b.json", "pink paint")
    assert labels(one) == sorted([*FIRST, "pink paint"])
    assert [info.number for info in imports.left_out_imports(one)] == [2]


def test_an_accepted_import_replaces_the_labels_of_other_files_but_no_lesson(one):
    edit.teach(one, "blue", "paint")
    add(one, "b.json", "red wash", "blue wash", state=State.HELD)
    assert imports.accept(one, 2).state == State.WAITING
    assert labels(one) == ["blue paint", "red wash", "soap wash"]
    imports.undo(one, 2)
    assert labels(one) == FIRST


def test_a_mended_file_takes_the_place_of_the_held_one(one):
    add(one, "a.json", "red wash", "blue wash", "soap paint", "hi GREET", state=State.HELD)
    add(one, "a.json", *FIRST, "hi greet")
    assert labels(one) == sorted([*FIRST, "hi greet"])
    assert imports.left_out_imports(one) == []


def test_a_route_that_only_a_held_file_had_goes_when_the_mended_one_is_synced(one):
    add(one, "a.json", *FIRST, "pink piant", state=State.HELD)
    assert "piant" in names(one)
    add(one, "a.json", *FIRST, sync=True)
    assert names(one) == ["paint", "wash"]


def test_to_repeat_a_waiting_import_does_not_get_it_past_the_judges(one):
    for _ in range(2):
        edit.add(one, [write("b.json", "red wash")])
    assert states(one) == [State.LEARNED, State.WAITING, State.WAITING]


def test_each_waiting_import_can_be_tried_by_itself(one):
    edit.add(one, [write("b.json", "hi greet"), write("c.json", "bye leave")])
    new = [{e.text for e in examples_with(one.db, numbers)} - {"red", "blue", "soap"} for numbers in ([], [2], [3])]
    assert new == [set(), {"hi"}, {"bye"}]


def test_a_lesson_outlasts_the_definition_that_gave_its_text(empty):
    add(empty, "a.json", tool("mix", "Stir the colours"))
    edit.teach(empty, "stir the colours", "mix")
    add(empty, "a.json", tool("mix", "Shake a drink"))
    assert [e.origin for e in all_examples(empty.db) if e.text.lower() == "stir the colours"] == [Origin.CORRECTION]
