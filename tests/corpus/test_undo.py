"""Taking an import back."""

import pytest

from godel import BadInput
from godel.corpus.candidates import add_candidate
from godel.corpus.intake import add_test_rows
from godel.corpus.labels import find_route
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.service import edit, erasure, imports
from godel.store.tables import examples
from godel.store.tables.examples import training_examples
from godel.store.tables.state import begin_corpus, corpus_state
from godel.store.tables.texts import find_text
from tests.corpus.by_hand import FIRST, add, judge, labels, names, row, write


def test_undo_erases_the_texts_and_restores_what_was_replaced(one):
    add(one, "a.json", "red wash", "zq8841 secret")
    undone = imports.undo(one, 2)
    assert (undone.removed, undone.restored, labels(one), names(one)) == (2, 1, FIRST, ["paint", "wash"])
    assert not any(b"zq8841" in path.read_bytes() for path in one.home.glob("*.db*"))


def test_what_the_user_said_of_an_undone_imports_route_stays(one):
    add(one, "b.json", "hi greet", "bye leave", "mop clean", "dye tint")
    edit.pin(one, "hello", "greet")
    edit.rename_route(one, "leave", "go")
    edit.merge_routes(one, "clean", "wash")
    edit.merge_routes(one, "paint", "tint")
    imports.undo(one, 2)
    assert labels(one) == ["blue tint", "hello greet", "red tint", "soap wash"]
    assert names(one) == ["greet", "tint", "wash"]
    assert add(one, "b.json").new_routes == ["leave"]


def test_the_last_examples_cannot_be_undone(one):
    add(one, "b.json", row("why", None))
    before = list(one.db.iterdump())
    with pytest.raises(BadInput, match="no route would have an example"):
        imports.undo(one, 1)
    with pytest.raises(BadInput, match="no route would have an example"):
        add(one, "a.json", row("how", None), sync=True)
    assert list(one.db.iterdump()) == before


@pytest.mark.parametrize("command", [imports.undo, imports.accept, imports.describe_import])
@pytest.mark.parametrize("number", [0, -1, 2, 10**30])
def test_a_number_that_is_no_import_is_refused(one, command, number):
    with pytest.raises(BadInput, match=f"there is no import {number};"):
        command(one, number)


@pytest.mark.parametrize("command", [imports.undo, imports.accept])
def test_an_undone_import_stays_undone(one, command):
    add(one, "b.json", "hi greet")
    imports.undo(one, 2)
    with pytest.raises(BadInput, match="was undone"):
        command(one, 2)


def test_the_rows_of_an_undone_test_file_can_be_trained_on(one):
    begin_corpus(one.db, None, own_test_file=True)
    file = write("t.json", "pink paint")
    judge(one, add_test_rows(one.db, read_examples([file], Columns()), file).imports)
    imports.undo(one, 2)
    assert add(one, file).added == 1
    assert len(training_examples(one.db)) == 4 and not corpus_state(one.db).own_test_file


@pytest.mark.parametrize("way", ["undo", "sync"])
def test_test_rows_and_agents_calls_go_with_their_route(one, way):
    add(one, "b.json", "hi greet")
    file = write("t.json", "hello greet", "pink paint")
    judge(one, add_test_rows(one.db, read_examples([file], Columns()), file).imports)
    add_candidate(one.db, "good day", find_route(one.db, "greet"))
    if way == "undo":
        imports.undo(one, 2)
    else:
        add(one, "b.json", "red paint", sync=True)
    assert [example.text for example in examples.test_examples(one.db)] == ["pink"]
    assert len(training_examples(one.db)) == len(FIRST) and not find_text(one.db, "good day")


def test_no_file_revives_a_forgotten_text_but_a_lesson_does(one):
    erasure.forget(one, "RED")
    assert ["forgotten" in reason for _, reason in add(one, "a.json").left_out] == [True]
    imports.undo(one, 2)
    assert labels(one) == ["blue paint", "soap wash"]
    edit.teach(one, "red", "paint")
    assert not add(one, "a.json").left_out
