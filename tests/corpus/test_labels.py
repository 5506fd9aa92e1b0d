"""Which route a label means: alike spellings, former names and merges."""

import pytest

from godel import BadInput
from godel.service import edit, imports
from godel.store.tables.examples import count_examples
from godel.store.tables.imports import State
from godel.store.tables.routes import all_routes, routes_by_every_id
from tests.corpus.by_hand import FIRST, add, corpus, labels, names, row, states, tool


@pytest.mark.parametrize("label", ["Turn On", "turn-on", "TURN_ON", "TurnOn", "turn _ on"])
def test_an_alike_label_is_the_same_route(empty, label):
    add(empty, "a.json", "up turn_on")
    add(empty, "b.json", row("go", label))
    edit.teach(empty, "start", label)
    edit.pin(empty, "begin", label)
    assert labels(empty) == ["begin turn_on", "go turn_on", "start turn_on", "up turn_on"]


def test_separators_between_digits_count(empty):
    add(empty, "a.json", "a 1-2", "b 12", "c 1", "d -1", "e 1_2")
    assert names(empty) == ["-1", "1", "1-2", "12"]


def test_alike_routes_that_both_exist_stay_two(one):
    edit.rename_route(one, "wash", "Paint")
    add(one, "b.json", "mop Paint", "pink paint")
    assert {"mop Paint", "pink paint"} < set(labels(one))


def test_alike_labels_must_agree_on_read_only(one):
    with pytest.raises(BadInput, match="disagree"):
        add(one, "b.json", row("hi", "Greet", read_only="no"), row("yo", "greet", read_only="yes"))


def test_two_tools_are_two_routes_however_alike(empty):
    for _ in range(2):
        add(empty, "a.json", tool("get-file", "Fetch it"), tool("get_file", "Open it"))
        assert names(empty) == ["get-file", "get_file"]


def test_a_tool_stays_with_the_alike_route_that_it_joined(empty):
    add(empty, "a.json", "up Turn On")
    for _ in range(2):
        add(empty, "b.json", tool("turn_on", "Start it"))
        assert names(empty) == ["Turn On"]
    edit.rename_route(empty, "Turn On", "start")
    add(empty, "b.json")
    assert names(empty) == ["start"]


def test_a_former_name_means_the_route_until_another_takes_it(one):
    edit.rename_route(one, "paint", "dye")
    edit.rename_route(one, "dye", "tint")
    assert add(one, "b.json", "pink paint", "teal Dye").new_routes == []
    assert {"pink tint", "teal tint"} < set(labels(one))
    edit.rename_route(one, "wash", "paint")
    add(one, "c.json", "mop paint")
    assert "mop paint" in labels(one)


def test_a_name_that_the_user_chose_outlasts_the_import_that_made_the_route(one):
    edit.rename_route(one, "paint", "tint")
    add(one, "b.json", "pink Tint")
    imports.undo(one, 1)
    assert labels(one) == ["pink tint"]


def test_a_merge_moves_all_that_the_route_had_and_no_file_parts_them(one):
    add(one, "b.json", row("dye", "tint", description="Tints", read_only="yes"), "red tint")
    edit.pin(one, "teal", "tint")
    (tint,) = [route.id for route in all_routes(one.db).values() if route.name == "tint"]
    edit.merge_routes(one, "tint", "paint")
    merged = corpus(one)
    assert labels(one) == sorted([*FIRST, "dye paint", "teal paint"]) and count_examples(one.db) == 4
    assert routes_by_every_id(one.db)[tint][1:4] == ("paint", "", False)
    add(one, "b.json")
    assert corpus(one) == merged


def test_a_merge_gives_no_route_a_reason_to_stay(one):
    add(one, "b.json", "hi greet", "yo hail")
    edit.describe_route(one, "hail", "Hails")
    edit.merge_routes(one, "hail", "greet")
    imports.undo(one, 2)
    assert names(one) == ["paint", "wash"]


def test_a_held_import_is_judged_again_once_its_route_is_merged(one):
    add(one, "b.json", "pink tint", state=State.HELD)
    edit.merge_routes(one, "tint", "paint")
    assert states(one) == [State.LEARNED, State.WAITING] and "pink paint" in labels(one)


@pytest.mark.parametrize(("name", "into"), [("paint", "paint"), ("paint", "(none)"), ("Paint", "wash"), ("", "wash")])
def test_a_merge_needs_two_routes_by_their_very_names(one, name, into):
    with pytest.raises(BadInput):
        edit.merge_routes(one, name, into)
