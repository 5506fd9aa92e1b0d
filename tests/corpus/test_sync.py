"""`add --sync`, which also removes what a file no longer has."""

import pytest

from godel.service import edit, erasure, imports
from godel.store.tables.imports import State
from tests.corpus.by_hand import FIRST, add, corpus, judge, labels, names, row, tool, write


def test_sync_removes_what_only_that_file_had_and_undo_brings_it_back(one):
    add(one, "b.json", "blue paint")
    edit.teach(one, "soap", "wash")
    before = corpus(one)
    assert add(one, "a.json", "pink paint", sync=True).removed == 1
    assert labels(one) == ["blue paint", "pink paint", "soap wash"]
    imports.undo(one, 3)
    assert corpus(one) == before


def test_a_route_that_a_sync_drops_serves_until_the_sync_is_learned(one):
    edit.declare_read_only(one, ["wash"], True)
    before = corpus(one)
    add(one, "a.json", "red paint", sync=True, state=State.WAITING)
    assert (labels(one), names(one)) == (["red paint"], ["paint", "wash"])
    judge(one, [2])
    assert names(one) == ["paint"]
    imports.undo(one, 2)
    assert corpus(one) == before


def test_sync_drops_a_route_that_had_no_examples_left(one):
    erasure.forget(one, "soap")
    add(one, "a.json", "red paint", "blue paint", sync=True)
    assert names(one) == ["paint"]


def test_sync_takes_back_a_description_and_a_read_only_mark(one):
    add(one, "b.json", row("pink", "paint", description="Paints", read_only="yes"))
    add(one, "b.json", "pink paint", sync=True)
    paint, _ = edit.list_routes(one)
    assert (paint.description, paint.read_only) == ("", False)


def test_the_name_of_a_route_that_a_sync_dropped_is_free(one):
    add(one, "a.json", "red paint", sync=True)
    edit.rename_route(one, "paint", "wash")
    assert labels(one) == ["red wash"]


@pytest.mark.parametrize(("first", "then"), [("in", "in"), ("in/b.json", "in"), ("in", "in/b.json")])
def test_sync_reaches_the_files_of_a_folder_and_no_others(one, first, then):
    add(one, "in2/b.json", "mop wash")
    write("in/b.json", "hi greet", "bye leave")
    add(one, first)
    write("in/b.json", "hi greet")
    add(one, then, sync=True)
    assert (labels(one), names(one)) == (sorted([*FIRST, "hi greet", "mop wash"]), ["greet", "paint", "wash"])


def test_sync_of_a_folder_removes_a_deleted_file(one):
    write("in/b.json", "hi greet")
    gone = write("in/deep/c.json", "bye leave")
    add(one, "in")
    gone.unlink()
    assert add(one, "in", sync=True).removed == 1 and "leave" not in names(one)


def test_a_file_given_beside_its_folder_is_not_synced_away(one):
    file = write("in/b.json", "hi greet")
    assert edit.add(one, [file, file.parent], sync=True).imports == [2]
    assert "hi greet" in labels(one)


def test_a_tool_that_one_file_drops_has_the_definition_of_the_other(one):
    add(one, "b.json", tool("mix", "Stir the colours"))
    before = labels(one)
    add(one, "c.json", tool("mix", "Shake a drink"))
    add(one, "c.json", "pink paint", sync=True)
    assert labels(one) == sorted([*before, "pink paint"])
